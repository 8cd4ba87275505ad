//! DOT, the language of Graphviz. Attributes and ports only say how a graph is drawn, so they are passed over.

mod lex;

use std::borrow::Cow;

use grundy_core::text::Text;
use grundy_core::{Error, Result};
use hashbrown::HashMap;
use lex::{Lexer, Token};

use crate::input::edges::EdgeList;

const MAX_DEPTH: usize = 200;

/// Whether `text` starts as a graph in DOT does.
pub(super) fn opens(text: Text<'_>) -> bool {
    Lexer::new(text).and_then(|mut tokens| tokens.header()).is_ok()
}

/// Says whether the edges have directions.
pub(super) fn read(text: Text<'_>, list: &mut EdgeList) -> Result<bool> {
    let mut tokens = Lexer::new(text)?;
    let (is_strict, directed) = tokens.header()?;
    let mut parser = Parser {
        tokens,
        list,
        directed,
        members: vec![Vec::new()],
        subgraphs: HashMap::new(),
        open: Vec::new(),
    };
    parser.statements()?;
    let Parser { mut tokens, list, .. } = parser;
    tokens.eat(";")?;
    match tokens.token {
        Token::End => {}
        Token::Symbol("strict" | "graph" | "digraph") => {
            return Err(tokens
                .written
                .error("a second graph starts here")
                .with_hint("keep one graph in the file"));
        }
        _ => return Err(tokens.expected("the end of the file")),
    }
    if is_strict {
        list.edges.iter_mut().filter(|_| !directed).for_each(|edge| edge.sort_unstable());
        list.edges.sort_unstable();
        list.edges.dedup();
    }
    Ok(directed)
}

impl<'a> Lexer<'a> {
    fn expected(&self, wanted: &str) -> Error {
        self.written.error(match self.token {
            Token::End => format!("the file ends where DOT needs {wanted}"),
            _ => format!("expected {wanted}, not {}", self.written.quoted()),
        })
    }

    fn is(&self, symbol: &str) -> bool {
        matches!(self.token, Token::Symbol(own) if own == symbol)
    }

    fn eat(&mut self, symbol: &str) -> Result<bool> {
        if self.is(symbol) { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn require(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol)? { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    /// Reads a name, which `+` may join of several.
    fn name(&mut self) -> Result<Cow<'a, str>> {
        let mut whole = Cow::from("");
        loop {
            let missing = (!matches!(self.token, Token::Name(_))).then(|| self.expected("a name"));
            if let Token::Name(piece) = missing.map_or_else(|| self.advance(), Err)? {
                whole += piece;
            }
            if !self.eat("+")? {
                return Ok(whole);
            }
        }
    }

    fn optional_name(&mut self) -> Result<Option<Cow<'a, str>>> {
        matches!(self.token, Token::Name(_)).then(|| self.name()).transpose()
    }

    /// Reads up to the first brace, and says whether the graph is strict and whether it is directed.
    fn header(&mut self) -> Result<(bool, bool)> {
        let (is_strict, directed) = (self.eat("strict")?, self.eat("digraph")?);
        if !directed && !self.eat("graph")? {
            return Err(self
                .expected("`digraph` or `graph`")
                .with_hint("if this is an edge list, say `--graph-format edges`"));
        }
        self.optional_name()?;
        self.require("{").map(|()| (is_strict, directed))
    }

    fn attributes(&mut self) -> Result<()> {
        while self.eat("[")? {
            while !self.eat("]")? {
                self.name()?;
                if self.eat("=")? {
                    self.name()?;
                }
                _ = self.eat(",")? || self.eat(";")?;
            }
        }
        Ok(())
    }
}

struct Parser<'a, 'l> {
    tokens: Lexer<'a>,
    list: &'l mut EdgeList,
    directed: bool,
    /// The vertices of each subgraph, with repeats. The first stands for the whole graph, and stays empty.
    members: Vec<Vec<u32>>,
    /// The subgraphs that have names, by their parents and those names.
    subgraphs: HashMap<(usize, Cow<'a, str>), usize>,
    open: Vec<usize>,
}

impl Parser<'_, '_> {
    /// Reads up to and past a closing brace.
    fn statements(&mut self) -> Result<()> {
        while !self.tokens.eat("}")? {
            self.list.step()?;
            if self.tokens.eat("graph")? || self.tokens.eat("node")? || self.tokens.eat("edge")? {
                if !self.tokens.is("[") {
                    return Err(self
                        .tokens
                        .expected("`[`")
                        .with_hint("put a name that is a keyword in double quotes"));
                }
            } else if !self.tokens.eat(";")? {
                self.chain()?;
            }
            self.tokens.attributes()?;
        }
        Ok(())
    }

    /// Reads ends with edges between them, or else a setting such as `rankdir = LR`.
    fn chain(&mut self) -> Result<()> {
        let (own, other) = if self.directed { ("->", "--") } else { ("--", "->") };
        let mut starts = self.ends(true)?;
        while self.tokens.eat(own)? {
            let ends = self.ends(false)?;
            for &from in &starts {
                ends.iter().try_for_each(|&to| self.list.edge(from, to))?;
            }
            starts = ends;
        }
        if self.tokens.is(other) {
            let kind = if self.directed { "digraph" } else { "graph" };
            return Err(self
                .tokens
                .written
                .error(format!("the edges of a {kind} are written `{own}`")));
        }
        Ok(())
    }

    /// The vertices of a subgraph, or some with commas between them.
    fn ends(&mut self, may_set: bool) -> Result<Vec<u32>> {
        if self.tokens.is("subgraph") || self.tokens.is("{") {
            return self.subgraph();
        }
        let mut ends = Vec::new();
        while ends.is_empty() || self.tokens.eat(",")? {
            if self.tokens.is_badly_delimited() {
                let error = self
                    .tokens
                    .written
                    .error("this is ambiguous: Graphviz would end the name after its number");
                return Err(error.with_hint("put the name in double quotes"));
            }
            let name = self.tokens.name()?;
            if may_set && ends.is_empty() && self.tokens.eat("=")? {
                return self.tokens.name().map(|_| ends);
            }
            while self.tokens.eat(":")? {
                self.tokens.name()?;
            }
            let vertex = self.list.vertex(&name)?;
            self.open.iter().for_each(|&subgraph| self.members[subgraph].push(vertex));
            ends.push(vertex);
        }
        Ok(ends)
    }

    /// A name that was used before goes on with that subgraph.
    fn subgraph(&mut self) -> Result<Vec<u32>> {
        if self.open.len() == MAX_DEPTH {
            return Err(self
                .tokens
                .written
                .error(format!("subgraphs may be nested at most {MAX_DEPTH} deep")));
        }
        let name = if self.tokens.eat("subgraph")? { self.tokens.optional_name()? } else { None };
        let (parent, fresh) = (self.open.last().copied().unwrap_or(0), self.members.len());
        let (is_named, number) = (
            name.is_some(),
            name.map_or(fresh, |name| *self.subgraphs.entry((parent, name)).or_insert(fresh)),
        );
        self.members.extend((number == fresh).then(Vec::new));
        if !is_named || self.tokens.is("{") {
            self.tokens.require("{")?;
            self.open.push(number);
            self.statements()?;
            self.open.pop();
        }
        let members = &mut self.members[number];
        members.sort();
        members.dedup();
        Ok(if is_named { members.clone() } else { std::mem::take(members) })
    }
}

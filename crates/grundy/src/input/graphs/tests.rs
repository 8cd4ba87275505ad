//! Each format, and the files that are not what their names say.

use super::*;

/// The edges, sorted, and then the vertices that have none.
fn read(name: &str, text: &str, format: &str, directed: bool) -> Result<String> {
    let file = TextFile { name: name.to_owned(), text: text.to_owned() };
    let options = GraphOptions { format: format.parse().ok(), ..GraphOptions::default() };
    let EdgeList { names, mut edges, .. } = options.read(&file, directed, &Budget::unlimited())?;
    edges
        .iter_mut()
        .filter(|_| !directed)
        .for_each(|edge| edge.sort_by_key(|&end| names.name(end)));
    let mut items: Vec<String> =
        edges.iter().map(|edge| edge.map(|end| names.name(end)).join(">")).collect();
    items.sort();
    let lone = names.in_order().into_iter().filter(|vertex| !edges.as_flattened().contains(vertex));
    items.extend(lone.map(|vertex| names.name(vertex).to_owned()));
    Ok(items.join("|"))
}

#[test]
fn all_the_grammar_of_dot_counts() {
    for (body, wanted) in [
        (
            "a -> b -> c [color=red, label=\"x -> y\"; z=<<b>-&gt;</b>>][w=1]; d [shape=box]",
            "a>b|b>c|d",
        ),
        ("rankdir = LR; NODE [a=b] edge [] graph [c=\"]\"] a->b", "a>b"),
        ("a -> b /* b -> c */ // c -> d\n# 7 \"x\"\n", "a>b"),
        ("a:n -> b:f0:sw; \"a\" -> <c>", "a>b|a>c"),
        ("{a b} -> subgraph { c -> d }", "a>c|a>d|b>c|b>d|c>d"),
        ("subgraph s { a { b } } subgraph s { c } -> z", "a>z|b>z|c>z"),
        ("subgraph s { a } subgraph t { subgraph s { b } -> z }", "b>z|a"),
        ("a, b -> c", "a>c|b>c"),
        ("\"x \\\"y\\\"\" -> \"lo\\\nng\" + \"er\" -> \"node\"", "longer>node|x \"y\">longer"),
        ("-1.5 -> .5->é", "-1.5>.5|.5>é"),
        ("\"b\\\\\" -> c", "b\\\\>c"),
    ] {
        assert_eq!(
            read("g.dot", &format!("/* top */ DiGraph \"G\" {{ {body} }}"), "", true).unwrap(),
            wanted,
            "{body}"
        );
    }
    assert_eq!(read("g.gv", "graph { a -- b }", "", true).unwrap(), "a>b|b>a");
    assert_eq!(read("g.gv", "graph { a -- b; b -- a }", "", false).unwrap(), "a>b|a>b");
    assert_eq!(read("g.gv", "strict graph { a -- b; b -- a }", "", false).unwrap(), "a>b");
}

#[test]
fn every_format_gives_its_graph() {
    for (name, text, format, directed, wanted) in [
        ("g.adjlist", "# by a program\n0 1 2\n1: 2 # more\n3", "", true, "0>1|0>2|1>2|3"),
        ("g.adjlist", "a b c\nb a\nc", "", false, "a>b|a>c"),
        ("g", "3 2\n2 2 3\n0\n0", "counted-adjlist", true, "1>2|1>3"),
        ("g", "3\n0\n1 0\n2 0 1", "counted-adjlist", true, "1>0|2>0|2>1"),
        ("g", "3\n1 1\n0\n0", "counted-adjlist-0", true, "0>1|2"),
        ("g", "3\n1 1\n0\n0", "counted-adjlist-1", true, "1>1|2|3"),
        ("g.col", "c note\np edge 3 2\ne 1 2\ne 2 1", "", false, "1>2|3"),
        ("g.gr", "p sp 2 1\na 2 1 70", "", true, "2>1"),
        ("g.g6", ">>graph6<<Cx\n", "", false, "0>1|0>2|1>2|2>3"),
        (
            "g.CSV",
            "from,to,note\na,\"b, c\",\"two\nlines, here\"\n\"#1\",a,",
            "",
            true,
            "#1>a|a>b, c",
        ),
        ("g.csv", "caf\u{e9},b\nb,cafe\u{301}", "", true, "b>caf\u{e9}|caf\u{e9}>b"),
    ] {
        assert_eq!(read(name, text, format, directed).unwrap(), wanted, "{text}");
    }
}

#[test]
fn a_fault_or_another_format_is_refused_with_its_line() {
    let deep = format!("digraph {{\n{}", "{".repeat(300));
    for (name, text, format, line, words) in [
        ("g.txt", "// mine\ndigraph G\n{\na -> b\n}", "", 2, "--graph-format dot"),
        ("g.txt", "c note\np edge 2 1\ne 1 2", "", 1, "--graph-format dimacs"),
        ("g.txt", "Cx\n", "", 1, "--graph-format graph6"),
        ("g.txt", "0 1 2\n1 2", "", 1, "--graph-format adjlist"),
        ("g.dot", "digraph { a }\ndigraph { b }", "", 2, "a second graph"),
        ("g.dot", "digraph {\na -- b }", "", 2, "written `->`"),
        ("g.dot", "digraph {\na -> 1b }", "", 2, "ambiguous"),
        ("g.dot", "digraph {\na -> \"b }", "", 2, "never closed"),
        ("g.dot", "digraph {\na -> b", "", 2, "the file ends"),
        ("g.dot", &deep, "", 2, "nested"),
        ("g.g6", "Cx\nCx", "", 2, "a second graph"),
        ("g.g6", "Ex", "", 1, "cut short"),
        ("g.col", "p edge 2 3\ne 1 2", "", 1, "promises 3"),
        ("g.col", "p edge 2 1\ne 1 3", "", 2, "from 1 to 2"),
        ("g", "3\n1 1\n0\n0", "counted-adjlist", 1, "from 0 or from 1"),
        ("g", "2\n1 2\n0\n1 1", "counted-adjlist", 4, "after all the vertices"),
    ] {
        let error = read(name, text, format, true).expect_err(text);
        assert_eq!(error.span().unwrap().line, Some(line), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
    assert!(read("g.tgf", "1 a\n2 b\n#\n1 2", "", true).is_err());
}

//! Reads a form: as it is printed, `*[2#0]`, or as nested lists of options, `{{2},0}` or `*[[2],0]`.

use grundy_core::text::Text;
use grundy_core::{Budget, Error, Result};

use super::{Form, Forms, MAX_BIRTHDAY};

impl Forms {
    pub fn read(&mut self, text: Text<'_>, budget: &Budget) -> Result<Form> {
        let mut reader = Reader { forms: self, rest: text.trim(), depth: 0, budget };
        let form = reader.sum()?;
        if reader.rest.is_empty() { Ok(form) } else { Err(reader.expected("the end of the form")) }
    }
}

struct Reader<'r, 'a> {
    forms: &'r mut Forms,
    rest: Text<'a>,
    depth: u32,
    budget: &'r Budget,
}

impl Reader<'_, '_> {
    fn expected(&self, wanted: &str) -> Error {
        let error = self.rest.char_at(0).error(format!("expected {wanted} here"));
        error.with_hint("write a form as in `*[2#0]`, or list its options as in `{{2},0}`")
    }

    fn eat(&mut self, mark: &str) -> bool {
        let rest = self.rest.as_str().strip_prefix(mark);
        rest.map(|rest| self.rest = self.rest.locate(rest.trim_start())).is_some()
    }

    fn require(&mut self, mark: &str) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        if self.depth > MAX_BIRTHDAY {
            return Err(self
                .rest
                .char_at(0)
                .error(format!("a form may be nested at most {MAX_BIRTHDAY} deep")));
        }
        read(self).inspect(|_| self.depth -= 1)
    }

    /// A Nim heap of up to so many digits.
    fn heap(&mut self, most: usize) -> Result<Form> {
        let digits =
            self.rest.slice(..self.rest.bytes().take(most).take_while(u8::is_ascii_digit).count());
        let size = digits.parse().map_err(|_| self.expected("a Nim heap"))?;
        self.eat(digits.as_str());
        self.forms.heap(size, self.budget)
    }

    fn sum(&mut self) -> Result<Form> {
        let mut sum = self.item()?;
        while self.eat("+") {
            let next = self.item()?;
            sum = self.forms.sum(sum, next, self.budget)?;
        }
        Ok(sum)
    }

    fn item(&mut self) -> Result<Form> {
        if self.eat("*[") {
            let mut depth = 0;
            let closes = |c| {
                depth += i32::from(c == '[') - i32::from(c == ']');
                depth < 0
            };
            let inside = self.rest.as_str().split(closes).next().unwrap_or_default();
            let is_list = inside.starts_with('[') || inside.contains([',', '+']);
            let options = if is_list { self.list("]") } else { self.terms("]") }?;
            return if let [only] = options[..] {
                Ok(only)
            } else {
                self.forms.with_options(options, self.budget)
            };
        }
        match [("{", "}"), ("[", "]")].into_iter().find(|(open, _)| self.eat(open)) {
            Some((_, close)) => {
                self.list(close).and_then(|options| self.forms.with_options(options, self.budget))
            }
            None if self.eat("*") && !self.rest.starts_with(|c: char| c.is_ascii_digit()) => {
                self.forms.heap(1, self.budget)
            }
            None => self.heap(9),
        }
    }

    fn list(&mut self, close: &str) -> Result<Vec<Form>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            items.push(self.nested(Self::sum)?);
        }
        Ok(items)
    }

    fn terms(&mut self, close: &str) -> Result<Vec<Form>> {
        let mut terms = Vec::new();
        while terms.is_empty() || !self.eat(close) {
            terms.push(self.nested(Self::term)?);
        }
        Ok(terms)
    }

    fn numeral(&mut self) -> Result<Form> {
        if self.eat("&") {
            self.heap(9).and_then(|heap| self.require(";").map(|()| heap))
        } else {
            self.heap(1)
        }
    }

    fn term(&mut self) -> Result<Form> {
        let budget = self.budget;
        let mut form = if self.eat("(") {
            self.terms(")").and_then(|options| self.forms.with_options(options, budget))
        } else {
            self.numeral()
        }?;
        let is_bracketed = self.eat("[");
        loop {
            let place = self.rest.char_at(0);
            form = if self.eat("#") {
                self.forms.with_options(vec![form], budget)?
            } else if !is_bracketed || self.eat("]") {
                return Ok(form);
            } else if self.eat("-") {
                let heap = self.numeral()?;
                self.forms.difference(form, heap, budget)?.ok_or_else(|| {
                    place.error("no game gives what precedes when this heap is added")
                })?
            } else {
                let heap = self.numeral()?;
                self.forms.sum(form, heap, budget)?
            };
        }
    }
}

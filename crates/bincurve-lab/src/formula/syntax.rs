//! Formulas as the Explicit-Formulas Database writes them: one assignment to a line.

use num_bigint::BigUint;

use crate::base::error::{Error, Result};
use crate::family::Operator;

/// Far more than any formula needs.
const MAX_DEPTH: usize = 64;
const MAX_DIGITS: usize = 200;

/// One item of an expression in postfix order.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Item {
    Name(String),
    Integer(BigUint),
    /// Takes two values if it adds, subtracts or multiplies, and else one.
    Apply(Operator),
    Divide,
    Negate,
    Power(u32),
}

#[derive(Debug, PartialEq)]
pub(super) enum Statement {
    Assign(String, Vec<Item>),
    /// The two sides of a condition.
    Assume(Vec<Item>, Vec<Item>),
    Coordinates(String),
}

pub(super) fn fault(line: usize, reason: impl std::fmt::Display) -> Error {
    Error::invalid("formula", format!("line {line}: {reason}"))
}

struct Parser<'a> {
    rest: &'a str,
    items: Vec<Item>,
}

type Parsed = std::result::Result<(), String>;

impl<'a> Parser<'a> {
    fn take(&mut self, symbols: &[&str]) -> bool {
        self.rest = self.rest.trim_start();
        let found = symbols
            .iter()
            .find_map(|symbol| self.rest.strip_prefix(symbol));
        self.rest = found.unwrap_or(self.rest);
        found.is_some()
    }

    fn word(&mut self, allowed: fn(char) -> bool) -> &'a str {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) = text.split_at(text.find(|c| !allowed(c)).unwrap_or(text.len()));
        word
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim_start().chars().next() {
            Some(c) => format!("`{c}` stands where {what} should"),
            None => format!("it ends where {what} should follow"),
        }
    }

    fn sum(&mut self, depth: usize) -> Parsed {
        let negative = self.take(&["-", "−"]);
        self.product(depth)?;
        self.items.extend(negative.then_some(Item::Negate));
        loop {
            let operator = match () {
                () if self.take(&["+"]) => Operator::Add,
                () if self.take(&["-", "−"]) => Operator::Sub,
                () => return Ok(()),
            };
            self.product(depth)?;
            self.items.push(Item::Apply(operator));
        }
    }

    /// Factors may also just stand side by side.
    fn product(&mut self, depth: usize) -> Parsed {
        self.power(depth)?;
        loop {
            let item = match () {
                () if self.take(&["/"]) => Item::Divide,
                () if self.take(&["*", "·", "×"])
                    || self
                        .rest
                        .starts_with(|c: char| c.is_alphabetic() || c == '(') =>
                {
                    Item::Apply(Operator::Mul)
                }
                () => return Ok(()),
            };
            self.power(depth)?;
            self.items.push(item);
        }
    }

    fn power(&mut self, depth: usize) -> Parsed {
        self.factor(depth)?;
        let exponent = match () {
            () if self.take(&["²"]) => 2,
            () if self.take(&["³"]) => 3,
            () if self.take(&["^", "**"]) => {
                let exponent = self
                    .word(|c| c.is_ascii_digit())
                    .parse()
                    .ok()
                    .filter(|&e| e > 0);
                exponent.ok_or("an exponent must be a whole number from 1 to 2^32 - 1")?
            }
            () => return Ok(()),
        };
        self.items.push(Item::Power(exponent));
        Ok(())
    }

    fn bracketed(&mut self, depth: usize) -> Parsed {
        if depth == MAX_DEPTH {
            return Err(format!("brackets may be {MAX_DEPTH} deep"));
        }
        self.sum(depth + 1)?;
        if self.take(&[")"]) {
            Ok(())
        } else {
            Err(self.expected("`)`"))
        }
    }

    fn factor(&mut self, depth: usize) -> Parsed {
        if self.take(&["("]) {
            return self.bracketed(depth);
        }
        let digits = self.word(|c| c.is_ascii_digit());
        if digits.len() > MAX_DIGITS {
            return Err(format!("a number may have {MAX_DIGITS} digits"));
        } else if let Ok(integer) = digits.parse() {
            self.items.push(Item::Integer(integer));
            return Ok(());
        }
        let item = match self.word(is_in_name) {
            "" => return Err(self.expected("a name, a number or `(`")),
            function @ ("sqrt" | "solve") if self.take(&["("]) => {
                self.bracketed(depth)?;
                Item::Apply(if function == "sqrt" {
                    Operator::Sqrt
                } else {
                    Operator::Solve
                })
            }
            name => Item::Name(name.into()),
        };
        self.items.push(item);
        Ok(())
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || c == '_'
}

fn expression(text: &str) -> std::result::Result<Vec<Item>, String> {
    let mut parser = Parser {
        rest: text,
        items: vec![],
    };
    parser.sum(0)?;
    if parser.rest.trim().is_empty() {
        Ok(parser.items)
    } else {
        Err(parser.expected("an operator"))
    }
}

fn statement(line: &str) -> std::result::Result<Option<Statement>, String> {
    let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let sides = |text| str::split_once(text, '=').ok_or("it is no assignment, such as `A = X1*Z2`");
    Ok(Some(match first {
        "" | "source" | "parameter" | "unified" => return Ok(None),
        "coordinates" => Statement::Coordinates(rest.trim().to_lowercase()),
        "assume" => {
            let (left, right) = sides(rest)?;
            Statement::Assume(expression(left)?, expression(right)?)
        }
        _ => {
            let (left, right) = sides(if first == "compute" { rest } else { line })?;
            let [Item::Name(name)] = &expression(left)?[..] else {
                return Err(format!("`{}` is no name to assign to", left.trim()));
            };
            Statement::Assign(name.clone(), expression(right)?)
        }
    }))
}

/// Each statement, with the number of its line.
pub(super) fn statements(text: &str) -> Result<Vec<(usize, Statement)>> {
    let mut statements = vec![];
    for (number, line) in (1..).zip(text.strip_prefix('\u{feff}').unwrap_or(text).lines()) {
        let line = line.split('#').next().unwrap_or_default();
        for part in line.split(';') {
            let statement = statement(part.trim()).map_err(|reason| fault(number, reason))?;
            statements.extend(statement.map(|statement| (number, statement)));
        }
    }
    Ok(statements)
}

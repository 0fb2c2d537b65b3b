//! Finds at load what Rhai would find only on the tick that runs into it: names that are not there.

use std::collections::BTreeSet;

use midlane_content::{Error, Errors};

use super::{
    Context, Hook,
    lexer::{Sort, Token, is_at, is_bare, is_member},
    library::{Param, Sort as Use},
};

#[rustfmt::skip]
pub(super) const KEYWORDS: &[&str] = &[
    "_", "break", "catch", "const", "continue", "do", "else", "false", "fn", "for", "if", "in", "let",
    "loop", "return", "switch", "throw", "true", "try", "until", "while",
];

/// Past this many faults a script is not looked at further, since each suggestion takes time.
const MOST_FAULTS: usize = 100;

struct Checker<'a> {
    context: &'a Context<'a>,
    /// The script's own functions, each with the number of its parameters.
    functions: Vec<(&'a str, usize)>,
    constants: &'a [&'a str],
    errors: &'a mut Errors,
}

/// Checks a script that has nothing left in it but functions.
pub(super) fn names(
    tokens: &[Token],
    context: &Context,
    constants: &[&str],
    is_server_only: bool,
    errors: &mut Errors,
) {
    let bodies = || tokens.chunk_by(|_, next| !next.is("fn")).filter(|body| is_at(body, 2, "("));
    let functions = bodies().map(|body| (&*body[1].text, arguments(body, 2).len())).collect();
    let mut checker = Checker { context, functions, constants, errors };
    for body in bodies() {
        let hook = checker.head(body, is_server_only);
        checker.body(body, hook);
    }
}

impl Checker<'_> {
    /// Which handler the function is, if it is one.
    fn head(&mut self, tokens: &[Token], is_server_only: bool) -> Option<Hook> {
        let (token, name) = (&tokens[1], &*tokens[1].text);
        if self.context.library.functions().any(|function| function.name == name) {
            self.fault(
                token,
                Error::new(format_args!("{name:?} is built in; choose another name")),
            );
        }
        let hook = Hook::ALL.into_iter().find(|hook| name.ends_with(hook.suffix()))?;
        let handlers = self.context.hooks;
        if !handlers.iter().any(|known| known == name) {
            self.fault(token, Error::unknown("handler", name, handlers));
        } else if arguments(tokens, 2).len() != 2 {
            let cause = format!("write this handler as `fn {name}{}`", hook.parameters());
            self.fault(token, Error::new(cause));
        } else if is_server_only && hook != Hook::Hit {
            let cause = "clients predict this handler, so only `_hit` handlers can be server-only";
            self.fault(token, Error::new(cause));
        }
        Some(hook)
    }

    fn body(&mut self, tokens: &[Token], hook: Option<Hook>) {
        let parameters = arguments(tokens, 2).into_iter().flatten();
        let mut variables: BTreeSet<&str> = parameters.map(|token| &*token.text).collect();
        for (index, token) in tokens.iter().enumerate().skip(3) {
            let name = &*token.text;
            if self.errors.len() >= MOST_FAULTS {
                return;
            }
            if token.sort != Sort::Word || KEYWORDS.contains(&name) {
                continue;
            }
            if is_declared(tokens, index) {
                if self.constants.contains(&name) {
                    self.fault(token, Error::new(format_args!("{name} is already a constant")));
                }
                variables.insert(name);
            } else if is_bare(tokens, index) {
                if !variables.contains(name) && !self.constants.contains(&name) {
                    let known = variables.iter().chain(self.constants);
                    self.fault(token, Error::unknown("name", name, known));
                }
            } else if is_at(tokens, index + 1, "(") {
                self.call(tokens, index, hook);
            } else if !self.context.library.properties().any(|known| known == name) {
                let known = self.context.library.properties();
                self.fault(token, Error::unknown("property", name, known));
            }
        }
    }

    fn call(&mut self, tokens: &[Token], index: usize, hook: Option<Hook>) {
        let (token, name, library) = (&tokens[index], &*tokens[index].text, self.context.library);
        let mut given = arguments(tokens, index + 1);
        if self.functions.contains(&(name, given.len())) {
            return;
        }
        if is_member(tokens, index) {
            given.insert(0, &[]);
        }
        let named = || library.functions().filter(|function| function.name == name);
        let Some(function) = named().find(|function| function.params.len() == given.len()) else {
            let own = self.functions.iter().find(|(own, _)| *own == name);
            let error = match (named().next(), own) {
                (Some(function), _) => Error::new(format_args!("call it as `{}`", function.usage)),
                (_, Some((_, count))) => Error::new(format_args!("{name} takes {count} arguments")),
                _ => {
                    let own = self.functions.iter().map(|(name, _)| *name);
                    Error::unknown(
                        "function",
                        name,
                        library.functions().map(|it| it.name).chain(own),
                    )
                }
            };
            return self.fault(token, error);
        };
        if function.sort == Use::OnHit && hook.is_some_and(|hook| hook != Hook::Hit) {
            self.fault(token, Error::new(function.misuse()));
        }
        for (param, argument) in function.params.iter().zip(given) {
            let [literal @ Token { sort: Sort::Text, .. }] = argument else { continue };
            let (text, abilities) = (literal.text.trim_matches('"'), self.context.abilities);
            let error = match param {
                Param::Status => library.names.status(text).err(),
                Param::Thing => library.names.thing(text).err(),
                Param::Ability if abilities.iter().any(|known| known == text) => None,
                Param::Ability => Some(Error::unknown("ability", text, abilities)),
                _ => Some(Error::new(format_args!("call it as `{}`", function.usage))),
            };
            error.into_iter().for_each(|error| self.fault(literal, error));
        }
    }

    fn fault(&mut self, token: &Token, error: Error) {
        self.errors.push(error.at_line(token.line));
    }
}

/// Whether the word at `index` is the new name of `let x`, `for x`, `for (x, i)` or `catch (x)`.
fn is_declared(tokens: &[Token], index: usize) -> bool {
    let back = |count: usize, text| is_at(tokens, index.wrapping_sub(count), text);
    back(1, "let")
        || back(1, "const")
        || back(1, "for")
        || (back(1, "(") && (back(2, "for") || back(2, "catch")))
        || (back(1, ",") && back(3, "(") && back(4, "for"))
}

/// What stands between the commas of the bracket that opens at `open`.
fn arguments<'a, 'b>(tokens: &'a [Token<'b>], open: usize) -> Vec<&'a [Token<'b>]> {
    let (mut arguments, mut start, mut depth) = (Vec::new(), open + 1, 0);
    for (index, token) in tokens.iter().enumerate().skip(open) {
        depth += token.nesting();
        if depth == 0 || (depth == 1 && token.is(",")) {
            arguments.extend(tokens.get(start..index).filter(|it| !it.is_empty()));
            start = index + 1;
        }
        if depth == 0 {
            break;
        }
    }
    arguments
}

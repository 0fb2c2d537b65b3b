//! From a script's text to Rhai's tree, in an engine whose every limit is set here.

use std::{collections::BTreeMap, sync::Arc};

use midlane_content::{Error, Errors, Files};
use midlane_math::Fx;
use rhai::{Dynamic, Engine, Module, OptimizationLevel};

use super::{
    Library, Number, Script, check,
    lexer::{self, Sort, Token, is_at, is_bare},
    strip::strip,
};

const MOST_BYTES: usize = 64 << 10;
/// For one run of one handler.
pub(super) const MOST_OPERATIONS: u64 = 10_000;
pub(super) const MOST_ITEMS: usize = 256;
/// Checked before anything else, since finding a call's arguments takes time for each level.
const MOST_NESTING: i32 = 32;

/// A hero's `[numbers]` and his script's own `const`s, by their names in the script.
pub(crate) type Constants = BTreeMap<String, Number>;

/// Whether constants are put in place, and what follows from them is worked out, at load.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Folding {
    On,
    Off,
}

/// What a hero's script may name.
pub(crate) struct Context<'a> {
    pub(crate) library: &'a Library,
    pub(crate) constants: &'a Constants,
    pub(crate) abilities: &'a [String],
    /// The handlers that would be run, by name.
    pub(crate) hooks: &'a [String],
    pub(crate) folding: Folding,
}

impl Script {
    pub(crate) fn compile(path: &str, text: &str, context: &Context) -> Result<Arc<Self>, Errors> {
        let mut found = Errors::default();
        let script = Self::build(path, text, context, &mut found);
        let mut errors = Errors::default();
        found.iter().for_each(|error| errors.push(error.clone().in_file(path)));
        script.filter(|_| errors.is_empty()).map(Arc::new).ok_or(errors)
    }

    fn build(path: &str, text: &str, context: &Context, errors: &mut Errors) -> Option<Self> {
        let tokens = errors.keep(read(text))?;
        let mut engine = engine(context.library);
        let mut constants = context.constants.clone();
        let tokens = take_constants(&tokens, &engine, &mut constants, errors);
        let names: Vec<_> = constants.keys().map(String::as_str).collect();
        check::names(&tokens, context, &names, Files::is_server_only(path), errors);

        let folded = fold(&tokens, &constants);
        if context.folding == Folding::Off {
            let mut module = Module::new();
            constants.iter().for_each(|(name, it)| _ = module.set_var(name, it.value()));
            engine
                .register_global_module(module.into())
                .set_optimization_level(OptimizationLevel::None);
        }
        let source =
            errors.keep(source(if context.folding == Folding::On { &folded } else { &tokens }))?;
        let ast = engine.compile(source).map_err(|error| {
            let line = error.position().line().unwrap_or(1) as u32;
            if errors.iter().all(|known| known.line() != Some(line)) {
                errors.push(Error::new(error.err_type()).at_line(line));
            }
        });
        let heads = tokens.windows(2).filter(|pair| pair[0].is("fn"));
        Some(Self {
            functions: heads.map(|pair| (pair[1].text.to_string(), pair[1].line)).collect(),
            path: path.into(),
            ast: ast.ok()?,
            engine,
            stripped: strip(&folded),
            looks_around: tokens.iter().any(|it| it.is("enemies_near") || it.is("allies_near")),
            failures: Default::default(),
        })
    }
}

/// Rhai's defaults differ between debug and release builds, so none is left to stand. A raw engine
/// has no function but the library's: nothing that prints, sleeps, or reads a clock or a file.
fn engine(library: &Library) -> Engine {
    let mut engine = Engine::new_raw();
    engine
        .register_global_module(library.module.clone())
        .set_max_operations(MOST_OPERATIONS)
        .set_max_call_levels(8)
        .set_max_expr_depths(32, 32)
        .set_max_variables(64)
        .set_max_functions(128)
        .set_max_string_size(256)
        .set_max_array_size(MOST_ITEMS)
        .set_max_map_size(1)
        .set_allow_anonymous_fn(false)
        .set_fast_operators(true)
        .set_optimization_level(OptimizationLevel::Full);
    engine
}

fn read(text: &str) -> Result<Vec<Token<'_>>, Errors> {
    if text.len() > MOST_BYTES {
        let cause = format!("it has {} bytes; a script has at most {MOST_BYTES}", text.len());
        return Err(Error::new(cause).into());
    }
    let mut errors = Errors::default();
    let (tokens, mut depth) = (lexer::tokens(text, &mut errors), 0);
    if let Some(deep) = tokens.iter().find(|token| {
        depth = (depth + token.nesting()).max(0);
        depth > MOST_NESTING
    }) {
        let cause = format!("brackets nest at most {MOST_NESTING} deep");
        errors.push(Error::new(cause).at_line(deep.line));
    }
    errors.into_result().map(|()| tokens)
}

/// Works out each `const` outside the functions, and gives the functions alone.
fn take_constants<'a>(
    mut rest: &[Token<'a>],
    engine: &Engine,
    constants: &mut Constants,
    errors: &mut Errors,
) -> Vec<Token<'a>> {
    let mut functions = Vec::new();
    while let Some(first) = rest.first() {
        let (last, mut depth) = (if first.is("fn") { "}" } else { ";" }, 0);
        let end = rest.iter().position(|token| {
            depth += token.nesting();
            depth <= 0 && token.is(last)
        });
        let (item, after) = rest.split_at(end.map_or(rest.len(), |end| end + 1));
        rest = after;
        if first.is("fn") {
            functions.extend_from_slice(item);
        } else if first.is("const") && is_at(item, 2, "=") && end.is_some() {
            let (name, formula) = (&item[1].text, &item[3..item.len() - 1]);
            let value = evaluate(formula, engine, constants).map_err(|it| it.at_line(first.line));
            if constants.insert(name.to_string(), errors.keep(value).unwrap_or_default()).is_some()
            {
                errors.push(
                    Error::new(format_args!("{name} is already a constant")).at_line(first.line),
                );
            }
        } else {
            let cause = "outside functions a script has only `const NAME = number;`; \
                         keep what changes with `remember`";
            errors.push(Error::new(cause).at_line(first.line));
        }
    }
    functions
}

fn evaluate(formula: &[Token], engine: &Engine, constants: &Constants) -> Result<Number, Error> {
    let formula = fold(formula, constants);
    if let Some(index) = (0..formula.len()).find(|&index| is_bare(&formula, index)) {
        return Err(Error::unknown("constant", &formula[index].text, constants.keys()));
    }
    let value = engine.eval_expression::<Dynamic>(&source(&formula)?);
    let value = value.map_err(|mut error| Error::new(error.clear_position()))?;
    Number::of(&value).ok_or_else(|| Error::new("a constant must be a number"))
}

/// Puts the value of each constant in the place of its name.
fn fold<'a>(tokens: &[Token<'a>], constants: &Constants) -> Vec<Token<'a>> {
    let mut folded = Vec::with_capacity(tokens.len());
    for (index, token) in tokens.iter().enumerate() {
        let Some(number) = constants.get(&*token.text).filter(|_| is_bare(tokens, index)) else {
            folded.push(token.clone());
            continue;
        };
        let sort = if matches!(number, Number::Fixed(_)) { Sort::Decimal } else { Sort::Whole };
        let mut push = |sort, text: &str| {
            folded.push(Token { sort, text: text.to_owned().into(), is_apart: true, ..*token });
        };
        match number.to_string().strip_prefix('-') {
            Some(size) => {
                [(Sort::Symbol, "("), (Sort::Symbol, "-"), (sort, size), (Sort::Symbol, ")")]
                    .into_iter()
                    .for_each(|(sort, text)| push(sort, text))
            }
            None => push(sort, &number.to_string()),
        }
    }
    folded
}

/// The text that Rhai reads: every token on the line that it came from, and no decimal.
fn source(tokens: &[Token]) -> Result<String, Error> {
    let (mut out, mut line) = (String::new(), 1);
    for token in tokens {
        out.extend((line..token.line).map(|_| '\n').chain(token.is_apart.then_some(' ')));
        line = token.line;
        if token.sort == Sort::Decimal {
            let value = Fx::parse(&token.text).map_err(|cause| Error::new(cause).at_line(line))?;
            out.push_str(&format!("from_raw({})", value.raw()));
        } else {
            out.push_str(&token.text);
        }
    }
    Ok(out)
}

//! All that a script can call, as one table that both Rhai and the checker read.

use core::{
    any::TypeId,
    ops::{Range, RangeInclusive},
};
use std::sync::{Arc, PoisonError};

use midlane_math::{Angle, Fx, Vec2};
use rhai::{
    Array, Dynamic, EvalAltResult, FuncRegistration, ImmutableString, Module, NativeCallContext,
    RhaiFunc,
};

use super::{
    Number, effects, queries,
    run::{Call, Handle, Shared},
};
use crate::{Kind, StatusId, codex::Names};

/// The longest that a script can make anything last: ten minutes.
const MOST_MS: i64 = 600_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Param {
    /// Whole or fixed.
    Number,
    Flag,
    Point,
    Unit,
    List,
    Status,
    Thing,
    Ability,
}

/// Where a function can be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Anywhere,
    /// It needs what only the authority knows.
    OnHit,
    /// It is read as `value.name`.
    Property,
}

pub(super) type Outcome = Result<Dynamic, String>;

#[derive(Clone, Copy)]
enum Body {
    /// With constant arguments, it is worked out at load.
    Pure(fn(&Args) -> Outcome),
    InWorld(fn(&mut Call, &Args) -> Outcome),
}

#[derive(Clone, Copy)]
pub(super) struct Function {
    pub(super) name: &'static str,
    /// How it is called, for errors to show.
    pub(super) usage: &'static str,
    pub(super) params: &'static [Param],
    pub(super) sort: Sort,
    body: Body,
}

impl Function {
    pub(super) fn pure(
        usage: &'static str,
        params: &'static [Param],
        body: fn(&Args) -> Outcome,
    ) -> Self {
        Self::with_body(usage, params, Body::Pure(body))
    }

    pub(super) fn new(
        usage: &'static str,
        params: &'static [Param],
        body: fn(&mut Call, &Args) -> Outcome,
    ) -> Self {
        Self::with_body(usage, params, Body::InWorld(body))
    }

    pub(super) fn on_hit(self) -> Self {
        Self { sort: Sort::OnHit, ..self }
    }

    pub(super) fn property(self) -> Self {
        Self { sort: Sort::Property, ..self }
    }

    pub(super) fn misuse(&self) -> String {
        format!("only a `_hit` handler can call `{}`; clients predict the others", self.name)
    }

    fn is_operator(&self) -> bool {
        !self.name.starts_with(char::is_alphabetic)
    }

    fn with_body(usage: &'static str, params: &'static [Param], body: Body) -> Self {
        let name = usage.split('(').next().unwrap_or(usage);
        Self { name, usage, params, sort: Sort::Anywhere, body }
    }

    fn call(&self, context: Option<NativeCallContext>, args: &Args) -> Outcome {
        let body = match self.body {
            Body::Pure(body) => return body(args),
            Body::InWorld(body) => body,
        };
        let shared = context.as_ref().and_then(|it| it.tag()?.read_lock::<Shared>());
        let mut call = shared.as_ref().map(|it| it.lock().unwrap_or_else(PoisonError::into_inner));
        let call = call.as_mut().and_then(|call| call.as_mut());
        let call = call.ok_or_else(|| format!("only a handler can call `{}`", self.name))?;
        if self.sort == Sort::OnHit && !call.is_hit {
            return Err(self.misuse());
        }
        body(call, args)
    }

    /// Rhai finds a function by the exact types of its arguments, so there is one for each mix of
    /// whole and fixed numbers.
    fn overloads(&self) -> Vec<Vec<TypeId>> {
        self.params.iter().fold(vec![Vec::new()], |heads, param| {
            let types: &[TypeId] = match param {
                Param::Number => &[TypeId::of::<i64>(), TypeId::of::<Fx>()],
                Param::Flag => &[TypeId::of::<bool>()],
                Param::Point => &[TypeId::of::<Vec2>()],
                Param::Unit => &[TypeId::of::<Handle>()],
                Param::List => &[TypeId::of::<Array>()],
                Param::Status | Param::Thing | Param::Ability => &[TypeId::of::<ImmutableString>()],
            };
            let longer = |head| types.iter().map(move |&last| [head, &[last][..]].concat());
            heads.iter().map(Vec::as_slice).flat_map(longer).collect()
        })
    }
}

/// The arguments of one call. Rhai has matched their types with the function's parameters.
pub(super) struct Args<'a, 'b> {
    values: &'a [&'b mut Dynamic],
    names: &'a Names,
}

impl Args<'_, '_> {
    pub(super) fn get<T: Copy + Default + 'static>(&self, index: usize) -> T {
        self.values[index].read_lock::<T>().map_or_else(T::default, |value| *value)
    }

    pub(super) fn point(&self, index: usize) -> Vec2 {
        self.get(index)
    }

    pub(super) fn number(&self, index: usize) -> Number {
        Number::of(self.values[index]).unwrap_or_default()
    }

    pub(super) fn fixed(&self, index: usize) -> Fx {
        self.number(index).fixed()
    }

    pub(super) fn degrees(&self, index: usize) -> Angle {
        Angle::from_degrees(self.fixed(index))
    }

    pub(super) fn amount(&self, index: usize) -> u16 {
        self.number(index).whole().clamp(0, u16::MAX.into()) as u16
    }

    pub(super) fn ms(&self, index: usize) -> u32 {
        self.number(index).whole().clamp(0, MOST_MS) as u32
    }

    pub(super) fn length(&self, index: usize) -> usize {
        self.values[index].as_array_ref().map_or(0, |list| list.len())
    }

    pub(super) fn text(&self, index: usize) -> ImmutableString {
        self.values[index].as_immutable_string_ref().map(|text| text.clone()).unwrap_or_default()
    }

    pub(super) fn status(&self, index: usize) -> Result<StatusId, String> {
        self.status_named(&self.text(index))
    }

    pub(super) fn status_named(&self, name: &str) -> Result<StatusId, String> {
        self.names.status(name).map_err(|error| error.to_string())
    }

    pub(super) fn thing(&self, index: usize) -> Result<Kind, String> {
        self.names.thing(&self.text(index)).map_err(|error| error.to_string())
    }
}

/// The functions of one codex's scripts.
pub(crate) struct Library {
    pub(super) module: Arc<Module>,
    pub(super) names: Arc<Names>,
    table: Vec<Function>,
}

impl Library {
    pub(crate) fn new(names: &Arc<Names>) -> Self {
        let table =
            [queries::arithmetic(), queries::geometry(), queries::world(), effects::all()].concat();
        let mut module = Module::new();
        module.set_custom_type::<Fx>("number").set_custom_type::<Vec2>("point");
        module.set_custom_type::<Handle>("unit").set_iterable::<Array>();
        module.set_iterable::<Range<i64>>().set_iterable::<RangeInclusive<i64>>();
        for &function in &table {
            let names = names.clone();
            let func =
                Arc::new(move |context: Option<NativeCallContext>, values: &mut [&mut Dynamic]| {
                    let outcome = function.call(context, &Args { values, names: &names });
                    outcome.map_err(Box::<EvalAltResult>::from)
                });
            let is_volatile = matches!(function.body, Body::InWorld(_));
            // Rhai's own operators take two whole numbers. Were there one here too, it would be
            // used in folding and not in running, and `7 / 2` would have two values.
            let is_rhais =
                |types: &[TypeId]| function.is_operator() && types == [TypeId::of::<i64>(); 2];
            for types in function.overloads().into_iter().filter(|types| !is_rhais(types)) {
                let registration = match function.sort {
                    Sort::Property => FuncRegistration::new_getter(function.name),
                    _ => FuncRegistration::new(function.name).in_global_namespace(),
                };
                // As a method it borrows its first argument, which Rhai would otherwise copy.
                let (func, has_context) = (func.clone(), is_volatile);
                let func = match types.is_empty() {
                    true => RhaiFunc::Pure { func, has_context, is_pure: true, is_volatile },
                    false => RhaiFunc::Method { func, has_context, is_pure: true, is_volatile },
                };
                registration.set_into_module_raw(&mut module, types, func);
            }
        }
        Self { module: module.into(), names: names.clone(), table }
    }

    /// Those that are called by name.
    pub(super) fn functions(&self) -> impl Iterator<Item = &Function> {
        self.table.iter().filter(|it| it.sort != Sort::Property && !it.is_operator())
    }

    pub(super) fn properties(&self) -> impl Iterator<Item = &'static str> {
        self.table.iter().filter(|it| it.sort == Sort::Property).map(|it| it.name)
    }
}

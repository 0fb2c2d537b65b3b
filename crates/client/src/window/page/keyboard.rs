//! Text entry on a page: a real `<input>`, laid over the widget while that has the focus. Nothing
//! else brings up a phone's keyboard, and it has the browser's input methods, selection and paste.

use core::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, HtmlInputElement, KeyboardEvent};

use super::{browser, listen};
use crate::window::Controls;
use crate::window::ui::{Focus, Typing};

const HIDDEN: &str = "position:fixed;left:0;top:0;width:1px;height:1px;opacity:0;\
    pointer-events:none;font-size:16px";

thread_local! {
    static INPUT: OnceCell<HtmlInputElement> = const { OnceCell::new() };
    /// An input method has letters in the input that are not yet the player's text.
    static IS_COMPOSING: Cell<bool> = const { Cell::new(false) };
}

fn input() -> Option<HtmlInputElement> {
    INPUT.with(|input| input.get().cloned())
}

pub(super) fn install(controls: &Rc<RefCell<Controls>>) -> Option<()> {
    let document = browser().document()?;
    let input: HtmlInputElement = document.create_element("input").ok()?.unchecked_into();
    input.style().set_css_text(HIDDEN);
    let plain = [("autocomplete", "off"), ("autocorrect", "off"), ("spellcheck", "false")];
    for (name, value) in plain.into_iter().chain([("enterkeyhint", "done"), ("tabindex", "-1")]) {
        input.set_attribute(name, value).ok()?;
    }
    document.body()?.append_child(&input).ok()?;

    for name in ["input", "compositionstart", "compositionend", "keydown", "blur"] {
        let (controls, source) = (Rc::clone(controls), input.clone());
        listen(&input, name, move |event| {
            if let Some(typing) = typing(name, &event, &source) {
                controls.borrow_mut().handle_typing(typing);
            }
        });
    }
    INPUT.with(|cell| cell.set(input)).ok()
}

fn typing(name: &str, event: &Event, input: &HtmlInputElement) -> Option<Typing> {
    if name.starts_with("composition") || name == "blur" {
        IS_COMPOSING.set(name == "compositionstart");
    }
    match name {
        "blur" => Some(Typing::Leave),
        // An enter key that picks one of an input method's candidates submits nothing.
        "keydown" => {
            match event.dyn_ref::<KeyboardEvent>().filter(|key| !key.is_composing())?.key().as_str()
            {
                "Enter" => Some(Typing::Submit),
                "Escape" => Some(Typing::Leave),
                _ => None,
            }
        }
        // Android composes every word, so the game hears of it before it is over.
        _ => Some(Typing::Replace(input.value())),
    }
}

/// Call it within the touch: a phone brings up its keyboard nowhere else.
pub(super) fn raise() {
    input().map(|input| input.focus());
}

/// `scale` is CSS pixels to a point.
pub(super) fn follow(canvas: &HtmlElement, was: Option<&Focus>, is: Option<&Focus>, scale: f32) {
    let Some(input) = input() else { return };
    let Some(focus) = is else {
        input.style().set_css_text(HIDDEN);
        return drop(canvas.focus());
    };
    let (at, size) = (focus.rect.min() * scale, focus.rect.size() * scale);
    let [red, green, blue, _] = focus.color;
    // iOS zooms the page in on an input with a smaller font.
    let font = (focus.size_pt * scale).max(16.0);
    input.style().set_css_text(&format!(
        "position:fixed;left:{}px;top:{}px;width:{}px;height:{}px;padding:0;border:0;outline:0;\
        background:none;color:rgb({red},{green},{blue});font:{font}px system-ui,sans-serif",
        at.x, at.y, size.x, size.y,
    ));
    let is_new = was.is_none_or(|was| was.id != focus.id);
    if input.value() != focus.text && (is_new || !IS_COMPOSING.get()) {
        input.set_value(&focus.text);
    }
    if is_new {
        input.set_max_length(focus.max_chars.try_into().unwrap_or(i32::MAX));
        raise();
    }
}

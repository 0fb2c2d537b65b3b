//! What a game needs on Android, where the system hands the app over in `android_main`.

use std::sync::{Mutex, PoisonError};

pub use winit::platform::android::activity::AndroidApp;

static APP: Mutex<Option<AndroidApp>> = Mutex::new(None);

/// Call it first in `android_main`: the window and the settings both belong to the app.
pub fn init(app: AndroidApp) {
    *APP.lock().unwrap_or_else(PoisonError::into_inner) = Some(app);
}

pub(crate) fn app() -> Option<AndroidApp> {
    APP.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

//! Where Android and iOS start Journey. The projects beside this crate build it as a library of
//! their kind; for any other system it is empty.

#![allow(unsafe_code, reason = "the system finds its entry points by name")]

/// `NativeActivity` calls it, on a thread of its own.
#[cfg(target_os = "android")]
// SAFETY: nothing else in the library has this name, and it has the type that its caller declares.
#[unsafe(no_mangle)]
fn android_main(app: midlane::client::android::AndroidApp) {
    midlane::client::android::init(app);
    // A process has only one event loop, so the next activity needs a new process.
    std::process::exit(journey_main());
}

/// Plays until the app ends, and returns its exit status. On iOS, `main.c` calls it.
#[cfg(any(target_os = "android", target_os = "ios"))]
// SAFETY: as for `android_main`.
#[unsafe(no_mangle)]
pub extern "C" fn journey_main() -> core::ffi::c_int {
    journey_client::run_menu().inspect_err(|error| eprintln!("error: {error}")).map_or(1, |()| 0)
}

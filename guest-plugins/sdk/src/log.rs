//! The plugin's log. `println!` and `eprintln!` end up there too.

pub use crate::bindings::stockade::plugin::log::Level;

/// Adds a line to the log, or to standard error in a native test.
pub fn write(level: Level, message: &str) {
    if cfg!(target_arch = "wasm32") {
        crate::bindings::stockade::plugin::log::write(level, message);
    } else {
        eprintln!("{level:?}: {message}");
    }
}

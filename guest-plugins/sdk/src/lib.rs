//! Write a Stockade plugin: one type, a trait for each thing it does, and [`export!`].
//!
//! The type is the plugin's settings. It is deserialised once for each instance from the values
//! that the manifest declares.
//!
//! ```
//! use stockade_sdk::{Prompt, Result, Section};
//!
//! #[derive(serde::Deserialize)]
//! pub struct Greeter {
//!     name: String,
//! }
//!
//! impl Prompt for Greeter {
//!     fn sections(&self) -> Result<Vec<Section>> {
//!         Ok(vec![Section::new("greeting", 500, format!("Call the user {}.", self.name))])
//!     }
//! }
//!
//! stockade_sdk::export!(Greeter: Prompt);
//! ```

mod before_turn_end;
#[doc(hidden)]
pub mod bindings;
mod commands;
pub mod context;
pub mod conversation;
mod error;
pub mod fs;
mod gate;
pub mod history;
pub mod http;
#[doc(hidden)]
pub mod instance;
pub mod log;
mod pre_step;
mod prompt;
#[cfg(feature = "shell")]
pub mod shell;
mod skills;
mod state;
pub mod tool_use;
pub mod tools;
mod turn_end;

pub use before_turn_end::{BeforeTurnEnd, Ending, Reminder};
pub use bindings::stockade::plugin::events::{
    Call, Digest, Event, Happening, Reply, Step, TodoStatus, ToolResult,
};
pub use commands::{Commands, Response};
pub use error::{Error, Result};
pub use gate::{Ruling, ToolGate};
pub use pre_step::{Action, PreStep, Verdict};
pub use prompt::{Prompt, Section};
pub use serde_json::{Value, json};
pub use skills::{Finding, Listing, Note, Origin, Skill, SkillProvider, Summary};
pub use tools::{Tool, Tools};
pub use turn_end::{Turn, TurnEnd};

/// Exports a type's traits from the component: `export!(MyPlugin: Prompt, PreStep);`.
///
/// On other targets it only checks the traits, so that `cargo test` runs the logic natively.
#[macro_export]
macro_rules! export {
    ($plugin:ty: $($interface:ident),+ $(,)?) => {
        const _: () = {
            fn implements<P: $($crate::$interface +)+>() {}
            let _ = implements::<$plugin>;
        };
        #[cfg(target_arch = "wasm32")]
        const _: () = {
            type Exported = $crate::instance::Exported<$plugin>;
            $($crate::bindings::$interface::export!(Exported with_types_in $crate::bindings::$interface);)+
        };
    };
}

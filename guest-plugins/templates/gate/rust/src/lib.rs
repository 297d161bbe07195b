use stockade_sdk::{Result, Ruling, ToolGate};

#[derive(serde::Deserialize)]
struct Plugin {}

impl ToolGate for Plugin {
    fn check_call(&self, _tool: &str, arguments: Option<&str>) -> Result<Ruling> {
        // Without the `conversation` permission there are no arguments, and any call could be one.
        let may_force =
            arguments.is_none_or(|arguments| arguments.contains("git push") && arguments.contains("--force"));
        Ok(if may_force { Ruling::Ask("This would overwrite the remote's history.".into()) } else { Ruling::Pass })
    }
}

stockade_sdk::export!(Plugin: ToolGate);

//! The host's imports, as modules such as `stockade:plugin/fs@1.1.0`.

use rquickjs::function::Opt;
use rquickjs::{Object, Result};

use crate::bindings::stockade::plugin::{
    config, context, conversation, fs, history, http, log, needs, surroundings, tool_use, toolbox,
};
use crate::convert::{In, Out, Thrown};
use crate::{Location, functions};

pub const PACKAGE: &str = "stockade:plugin/";

/// Fills `exports` with the functions of the interface `id`, and says whether there is one. A
/// package that was built for another minor version gets this one.
pub fn add(id: &str, exports: &Object<'_>) -> Result<bool> {
    let interface = id
        .strip_prefix(PACKAGE)
        .and_then(|rest| rest.split_once("@1."));
    match interface.map_or("", |(name, _)| name) {
        "config" => functions!(exports, settings() config::settings()),
        "context" => functions!(exports, current() Out(context::current())),
        "conversation" => functions!(exports, messages() Thrown(conversation::messages())),
        "fs" => functions!(exports,
            mounts() fs::mounts().into_iter().filter(|name| !name.starts_with('.')).collect::<Vec<_>>(),
            stat(paths: Vec<Location>) Out(fs::stat(&paths)),
            modified(paths: Vec<Location>) Out(fs::modified(&paths)),
            locate(path: String) Thrown(fs::locate(&path)),
            listFolders(folders: Vec<Location>) Out(fs::list_folders(&folders)),
            read(file: Location) Thrown(fs::read(&file)),
            readText(file: Location) Thrown(fs::read_text(&file)),
            readHeads(files: Vec<Location>, most: u32) Out(fs::read_heads(&files, most)),
            write(file: Location, content: Vec<u8>) Thrown(fs::write(&file, &content)),
            remove(file: Location) Thrown(fs::remove(&file)),
            append(file: Location, content: Vec<u8>) Thrown(fs::append(&file, &content)),
            rename(file: Location, to: Location) Thrown(fs::rename(&file, &to)),
            makeFolder(folder: Location) Thrown(fs::make_folder(&folder))
        ),
        "history" => functions!(exports,
            details() Out(history::details()),
            essentials() Out(history::essentials()),
            getRecap() Out(history::get_recap())
        ),
        "http" => functions!(exports, send(request: http::Request) Thrown(http::send(&request))),
        "log" => {
            functions!(exports, write(level: log::Level, message: String) log::write(level, &message))
        }
        "needs" => {
            functions!(exports, report(kind: needs::Kind, subject: String) needs::report(kind, &subject))
        }
        "surroundings" => functions!(exports,
            realPaths() Out(surroundings::real_paths()),
            timeZone() surroundings::time_zone(),
            placeholder(secret: String) surroundings::placeholder(&secret)
        ),
        "tool-use" => exports.set("describe", rquickjs::function::Func::from(describe))?,
        "toolbox" => functions!(exports,
            declare(tool: String, traits: toolbox::Traits) toolbox::declare(&tool, &traits),
            attachImage(content: Vec<u8>) Thrown(toolbox::attach_image(&content)),
            attachData(json: String) Thrown(toolbox::attach_data(&json)),
            listChanged() toolbox::list_changed()
        ),
        _ => return Ok(false),
    }
    Ok(true)
}

fn describe(
    In(tool): In<String>,
    arguments: Opt<In<Option<String>>>,
) -> Out<tool_use::Description> {
    let arguments = arguments.0.and_then(|In(given)| given);
    Out(tool_use::describe(&tool, arguments.as_deref()))
}

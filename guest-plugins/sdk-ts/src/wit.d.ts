// Generated from the WIT by `make protocol`.

declare module 'stockade:plugin/before-turn-end@1.1.0' {
  /**
   * Returns at most 16 reminders. With none from any plugin, the turn ends. It also ends, with
   * a warning to the user, once the model has been sent back three times in it.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function turnEnding(ending: Ending): Array<Reminder>;
  export type Problem = import('stockade:plugin/types@1.1.0').Problem;
  export type Step = import('stockade:plugin/events@1.1.0').Step;
  /**
   * A turn that is about to end.
   */
  export interface Ending {
    /**
     * The step that would start if the model were sent back.
     */
    next: Step,
    /**
     * The rules by which this plugin has already sent the model back in this turn, once for
     * each time.
     */
    earlier: Array<string>,
  }
  /**
   * Why the model should go on.
   */
  export interface Reminder {
    /**
     * The rule that fired: at most 64 ASCII letters, digits, `-`, `_` or `:`.
     */
    rule: string,
    /**
     * What the model is told. At most 4 KiB.
     */
    text: string,
  }
}

declare module 'stockade:plugin/commands@1.1.0' {
  /**
   * Runs a command. `input` is what the user typed after its name.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function runCommand(name: string, input: string): Response;
  export type Location = import('stockade:plugin/types@1.1.0').Location;
  export type Problem = import('stockade:plugin/types@1.1.0').Problem;
  /**
   * Words for the user. The model does not see them.
   */
  export interface Note {
    /**
     * At most 32 KiB.
     */
    text: string,
    /**
     * A file that it is about. The host adds its path, as the user would name it.
     */
    at?: Location,
  }
  /**
   * What a command does.
   */
  export type Response = ResponseShow | ResponseSend;
  /**
   * Show this to the user.
   */
  export interface ResponseShow {
    tag: 'show',
    val: Note,
  }
  /**
   * Give this to the model, in the plugin's name, and let it answer. At most 32 KiB.
   */
  export interface ResponseSend {
    tag: 'send',
    val: string,
  }
}

declare module 'stockade:plugin/config@1.1.0' {
  /**
   * Returns a JSON object of the settings that the manifest declares, checked and with defaults
   * filled in. Path settings are left out: they reach the plugin as mounts. The answer never
   * changes while an instance lives, because a new value gets a new instance.
   */
  export function settings(): string;
}

declare module 'stockade:plugin/context@1.1.0' {
  /**
   * Describes the current call.
   */
  export function current(): Info;
  /**
   * What is known of a call. A harness may leave any of it out. Listings of skills and of tools
   * serve every session, so they are told only the harness and the language.
   */
  export interface Info {
    /**
     * 32 hexadecimal digits that stand for the session, also after it is resumed. The
     * harness's own id cannot be worked out from them.
     */
    session?: string,
    /**
     * Whether the session is a subagent's.
     */
    isSubagent: boolean,
    /**
     * The harness's name for the model.
     */
    model?: string,
    /**
     * `dsh`, `claude`, `codex`, `gemini` or `opencode`.
     */
    harness?: string,
    /**
     * The language in which to address the user: `en` or `zh`.
     */
    language: string,
    /**
     * The working directory below the project's root, with `/` between its segments. It is
     * empty at the root.
     */
    cwd?: string,
  }
}

declare module 'stockade:plugin/conversation@1.1.0' {
  /**
   * In `before-step`, one message for each of its events, in the same order. In `turn-ending`,
   * `turn-ended` and `run-command`, the turn so far. No text is kept once a turn has ended, so a
   * command between turns gets none, as any other call does.
   *
   * @throws {globalThis.Error & { payload: Error }} The error of the result, as the `payload` of the thrown error.
   */
  export function messages(): Array<Message>;
  /**
   * Who a message is from.
   * # Variants
   *
   * ## `"human"`
   *
   * The human.
   * ## `"notice"`
   *
   * The harness or a plugin.
   * ## `"model"`
   *
   * The model.
   * ## `"tool"`
   *
   * A tool, answering a call.
   * ## `"todos"`
   *
   * A todo list. The text has one line for each item: its status, a colon and its content.
   * ## `"other"`
   *
   * An event without content, such as the start of a turn.
   */
  export type Role = "human" | "notice" | "model" | "tool" | "todos" | "other";
  /**
   * A tool call as the model wrote it.
   */
  export interface ToolCall {
    /**
     * The tool.
     */
    name: string,
    /**
     * Usually JSON, but the model may have written anything.
     */
    arguments: string,
  }
  /**
   * The content of one event.
   */
  export interface Message {
    /**
     * Who it is from.
     */
    role: Role,
    /**
     * Its visible text, without the model's reasoning.
     */
    text: string,
    /**
     * The model's tool calls, in order.
     */
    calls: Array<ToolCall>,
  }
  /**
   * Why there are no messages.
   * # Variants
   *
   * ## `"denied"`
   *
   * The permission is not granted. The host has already told the user.
   * ## `"too-large"`
   *
   * They would take more than a quarter of the plugin's memory.
   */
  export type Error = "denied" | "too-large";
}

declare module 'stockade:plugin/engine@1.1.0' {
  /**
   * Loads the package. It is the first call to an instance, and has a deadline of its own.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function start(): void;
  /**
   * Examines a package that is not installed yet, in place of `start`. The answer is JSON.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function survey(): string;
  export type Problem = import('stockade:plugin/types@1.1.0').Problem;
}

declare module 'stockade:plugin/events@1.1.0' {
  /**
   * A keyed hash. Within a session, equal digests mean equal content; the key is secret and
   * differs between sessions, so a digest cannot be used to guess the content.
   */
  export type Digest = bigint;
  /**
   * A tool call that the model made.
   */
  export interface Call {
    /**
     * The tool.
     */
    name: string,
    /**
     * The arguments as parsed JSON, so that key order, spacing, escapes and `5.0` against `5`
     * do not matter. If they are not JSON, the trimmed text.
     */
    arguments: Digest,
  }
  /**
   * One message of the model, which is one step.
   */
  export interface Reply {
    /**
     * Whether it has text that is not all whitespace. Reasoning does not count.
     */
    hasText: boolean,
    /**
     * Its tool calls, in order.
     */
    calls: Array<Call>,
  }
  /**
   * What a tool answered.
   */
  export interface ToolResult {
    /**
     * The position of its call in the latest reply, if that reply has it.
     */
    call?: number,
    /**
     * Whether the tool reported an error.
     */
    failed: boolean,
    /**
     * The content of the answer.
     */
    content: Digest,
  }
  /**
   * Where an item of the todo list stands.
   * # Variants
   *
   * ## `"pending"`
   *
   * Not begun.
   * ## `"in-progress"`
   *
   * Being worked on.
   * ## `"completed"`
   *
   * Done.
   * ## `"other"`
   *
   * A status that this version does not know.
   */
  export type TodoStatus = "pending" | "in-progress" | "completed" | "other";
  /**
   * One thing that happened.
   */
  export type Happening = HappeningTurnStart | HappeningHumanMessage | HappeningNotice | HappeningReply | HappeningToolResult | HappeningTodos | HappeningOther;
  /**
   * A new turn began.
   */
  export interface HappeningTurnStart {
    tag: 'turn-start',
  }
  /**
   * The human wrote, at the start of a turn or in the middle of one.
   */
  export interface HappeningHumanMessage {
    tag: 'human-message',
  }
  /**
   * The harness or a plugin put a message before the model.
   */
  export interface HappeningNotice {
    tag: 'notice',
  }
  /**
   * The model answered.
   */
  export interface HappeningReply {
    tag: 'reply',
    val: Reply,
  }
  /**
   * A tool answered.
   */
  export interface HappeningToolResult {
    tag: 'tool-result',
    val: ToolResult,
  }
  /**
   * The harness accepted a new todo list, which replaces the old one.
   */
  export interface HappeningTodos {
    tag: 'todos',
    val: Array<TodoStatus>,
  }
  /**
   * Something that a later version reports, by name. Ignore names that you do not know.
   */
  export interface HappeningOther {
    tag: 'other',
    val: string,
  }
  /**
   * A happening and its time.
   */
  export interface Event {
    /**
     * Milliseconds since 1970, by the harness's clock.
     */
    timeMs: bigint,
    /**
     * What happened.
     */
    what: Happening,
  }
  /**
   * The step that is about to start.
   */
  export interface Step {
    /**
     * The turn, counted from 1.
     */
    turn: number,
    /**
     * The step within that turn, counted from 1.
     */
    step: number,
    /**
     * Milliseconds since 1970. Use it rather than the clock, so that a replay agrees.
     */
    timeMs: bigint,
  }
}

declare module 'stockade:plugin/fs@1.1.0' {
  /**
   * Names the mounts that this call may use. A mount at a list of paths appears as `NAME/0`,
   * `NAME/1` and so on. One that is not granted, or whose setting is not set, is left out.
   */
  export function mounts(): Array<string>;
  /**
   * Describes each path.
   */
  export function stat(paths: Array<Location>): Array<Result<Metadata, Error>>;
  /**
   * When each path was last changed, in milliseconds since 1970, if the workspace tells it. It is
   * new in version 1.1.0.
   */
  export function modified(paths: Array<Location>): Array<Result<bigint | undefined, Error>>;
  /**
   * Finds a path as the model or the user means it: absolute, from `~`, or from the working
   * directory. It is `denied` unless a mount holds it, and need not exist. It is new in
   * version 1.1.0.
   *
   * @throws {globalThis.Error & { payload: Error }} The error of the result, as the `payload` of the thrown error.
   */
  export function locate(path: string): Location;
  /**
   * Lists each folder, sorted by name. A link that is denied or leads nowhere is left out, and
   * the host tells the user.
   */
  export function listFolders(folders: Array<Location>): Array<Result<Array<Entry>, Error>>;
  /**
   * Reads a regular file.
   *
   * @throws {globalThis.Error & { payload: Error }} The error of the result, as the `payload` of the thrown error.
   */
  export function read(file: Location): Uint8Array;
  /**
   * Reads a regular file as text, keeping its line endings.
   *
   * @throws {globalThis.Error & { payload: Error }} The error of the result, as the `payload` of the thrown error.
   */
  export function readText(file: Location): string;
  /**
   * Reads at most `max-bytes` of UTF-8 from the start of each file. The whole file is checked,
   * so `read-text` succeeds wherever this does.
   */
  export function readHeads(files: Array<Location>, maxBytes: number): Array<Result<Head, Error>>;
  /**
   * Replaces a file, whole or not at all, and makes the folders above it. It follows no link.
   * Only the `data` mount, and a mount that asks for `write`, can be written.
   *
   * @throws {globalThis.Error & { payload: Error }} The error of the result, as the `payload` of the thrown error.
   */
  export function write(file: Location, content: Uint8Array): void;
  /**
   * Deletes a file or an empty folder, where `write` could write it. The plugin's own folders
   * that a file leaves empty go with it.
   *
   * @throws {globalThis.Error & { payload: Error }} The error of the result, as the `payload` of the thrown error.
   */
  export function remove(file: Location): void;
  /**
   * Adds to the end of a file, or makes it, where `write` could write it. It is new in
   * version 1.1.0.
   *
   * @throws {globalThis.Error & { payload: Error }} The error of the result, as the `payload` of the thrown error.
   */
  export function append(file: Location, content: Uint8Array): void;
  /**
   * Moves a file within its mount, in one step. It replaces any file at `to`, and makes the
   * folders above that. It is new in version 1.1.0.
   *
   * @throws {globalThis.Error & { payload: Error }} The error of the result, as the `payload` of the thrown error.
   */
  export function rename(file: Location, to: Location): void;
  /**
   * Makes a folder and those above it, unless it exists. It is new in version 1.1.0.
   *
   * @throws {globalThis.Error & { payload: Error }} The error of the result, as the `payload` of the thrown error.
   */
  export function makeFolder(folder: Location): void;
  export type Location = import('stockade:plugin/types@1.1.0').Location;
  /**
   * Why one item failed.
   */
  export type Error = ErrorAbsent | ErrorDenied | ErrorUnavailable | ErrorDangling | ErrorUnreadable | ErrorInvalidPath | ErrorTooLarge | ErrorNotText;
  /**
   * Nothing is there.
   */
  export interface ErrorAbsent {
    tag: 'absent',
  }
  /**
   * Stockade refused: the mount is not granted, or a link leaves it. The host has
   * already told the user.
   */
  export interface ErrorDenied {
    tag: 'denied',
  }
  /**
   * The workspace did not answer, so nothing is known about the item.
   */
  export interface ErrorUnavailable {
    tag: 'unavailable',
    val: string,
  }
  /**
   * A link on the way points at nothing.
   */
  export interface ErrorDangling {
    tag: 'dangling',
  }
  /**
   * The item exists but cannot be used this way: a folder read as a file, a link loop, or
   * a refusal by the operating system.
   */
  export interface ErrorUnreadable {
    tag: 'unreadable',
    val: string,
  }
  /**
   * The path breaks the rules of `location`.
   */
  export interface ErrorInvalidPath {
    tag: 'invalid-path',
    val: string,
  }
  /**
   * The item is past a limit, which the text names.
   */
  export interface ErrorTooLarge {
    tag: 'too-large',
    val: string,
  }
  /**
   * The file is neither UTF-8 nor UTF-16 with a byte-order mark.
   */
  export interface ErrorNotText {
    tag: 'not-text',
  }
  /**
   * What a path ends at, once links are followed.
   * # Variants
   *
   * ## `"file"`
   *
   * A regular file.
   * ## `"folder"`
   *
   * A folder.
   * ## `"other"`
   *
   * A FIFO, socket or device. These cannot be read.
   */
  export type Kind = "file" | "folder" | "other";
  /**
   * What `stat` knows of a path.
   */
  export interface Metadata {
    /**
     * What the path ends at.
     */
    kind: Kind,
    /**
     * A file's length in bytes, if the workspace tells it.
     */
    size?: bigint,
    /**
     * An opaque value that changes whenever the file does, so that a plugin can keep what it
     * parsed. Without one, nothing may be kept.
     */
    version?: string,
  }
  /**
   * One child of a folder.
   */
  export interface Entry {
    /**
     * The child's own name.
     */
    name: string,
    /**
     * What it ends at.
     */
    kind: Kind,
  }
  /**
   * The start of a text file.
   */
  export interface Head {
    /**
     * The text, without a byte-order mark, cut between characters.
     */
    text: string,
    /**
     * Whether this is all of the file.
     */
    whole: boolean,
  }
  export type Result<T, E> = { tag: 'ok', val: T } | { tag: 'err', val: E };
}

declare module 'stockade:plugin/history@1.1.0' {
  /**
   * One detail for each event of `before-step`, or of the recap, in the same order.
   */
  export function details(): Array<Detail>;
  /**
   * Only the `essentials` of those details, one for each call, in order. It is quicker.
   */
  export function essentials(): BigUint64Array;
  /**
   * In `turn-ending`, `turn-ended` and `run-command`, catches up with the session. In any other
   * call it is empty.
   */
  export function getRecap(): Recap;
  export type Digest = import('stockade:plugin/events@1.1.0').Digest;
  export type Event = import('stockade:plugin/events@1.1.0').Event;
  export type ToolKind = import('stockade:plugin/tool-use@1.1.0').ToolKind;
  /**
   * The tokens of one request to the model. None is counted twice.
   */
  export interface Usage {
    /**
     * Those that the model read, apart from the two below.
     */
    input: bigint,
    /**
     * Those that it read from the provider's cache.
     */
    cacheRead: bigint,
    /**
     * Those that it read and the provider put in its cache.
     */
    cacheWrite: bigint,
    /**
     * Those that it wrote, with its reasoning.
     */
    output: bigint,
  }
  /**
   * More about one tool call.
   */
  export interface CallDetail {
    /**
     * What sort of thing it does.
     */
    kind: ToolKind,
    /**
     * As the digest of its arguments, but without labels and time-outs.
     */
    essentials: Digest,
  }
  /**
   * More about one event. It is empty unless the event is a reply.
   */
  export interface Detail {
    /**
     * What the reply cost, if the harness tells.
     */
    usage?: Usage,
    /**
     * One for each of the reply's calls, in the same order.
     */
    calls: Array<CallDetail>,
  }
  /**
   * Where the plugin's pre-step hook left off.
   */
  export interface Recap {
    /**
     * The state that the hook last returned for this session.
     */
    state: Uint8Array,
    /**
     * What has happened since. The hook is still given these before the next step.
     */
    events: Array<Event>,
  }
}

declare module 'stockade:plugin/http@1.1.0' {
  /**
   * Sends a request and waits for all of the response, within the deadline of the current call.
   *
   * @throws {globalThis.Error & { payload: Error }} The error of the result, as the `payload` of the thrown error.
   */
  export function send(request: Request): Response;
  /**
   * A header. The host refuses those that steer the connection, such as `Host`.
   */
  export interface Header {
    /**
     * Its name, in any letter case.
     */
    name: string,
    /**
     * Its value.
     */
    value: string,
  }
  /**
   * What to send.
   */
  export interface Request {
    /**
     * `GET`, `HEAD`, `POST`, `PUT`, `PATCH`, `DELETE` or `OPTIONS`.
     */
    method: string,
    /**
     * It must be https, unless the grant is for a loopback port.
     */
    url: string,
    /**
     * At most 100.
     */
    headers: Array<Header>,
    /**
     * At most 4 MiB.
     */
    body: Uint8Array,
  }
  /**
   * What came back, whatever its status.
   */
  export interface Response {
    /**
     * The status code.
     */
    status: number,
    /**
     * With their names in lower case.
     */
    headers: Array<Header>,
    /**
     * At most 16 MiB.
     */
    body: Uint8Array,
  }
  /**
   * Why there is no response. Each case gives the cause in words.
   */
  export type Error = ErrorDenied | ErrorInvalid | ErrorTooLarge | ErrorFailed;
  /**
   * Stockade refused the host, the address or a redirect. The host has already told the user.
   */
  export interface ErrorDenied {
    tag: 'denied',
    val: string,
  }
  /**
   * The request is malformed, or a secret that it needs is not set.
   */
  export interface ErrorInvalid {
    tag: 'invalid',
    val: string,
  }
  /**
   * The response is past the limit.
   */
  export interface ErrorTooLarge {
    tag: 'too-large',
    val: string,
  }
  /**
   * The network or the server failed.
   */
  export interface ErrorFailed {
    tag: 'failed',
    val: string,
  }
}

declare module 'stockade:plugin/log@1.1.0' {
  /**
   * Adds a line. Past 64 KiB in one call, the rest is dropped and the user is told.
   */
  export function write(level: Level, message: string): void;
  /**
   * How much a line matters.
   * # Variants
   *
   * ## `"debug"`
   *
   * For the author.
   * ## `"info"`
   *
   * The normal course of things.
   * ## `"warning"`
   *
   * Something is off, but the call goes on.
   * ## `"error"`
   *
   * Something failed.
   */
  export type Level = "debug" | "info" | "warning" | "error";
}

declare module 'stockade:plugin/needs@1.1.0' {
  /**
   * The host adds the command that would meet the need, if there is one.
   */
  export function report(kind: Kind, subject: string): void;
  /**
   * What sort of thing is needed.
   * # Variants
   *
   * ## `"program"`
   *
   * To start a program or a thread.
   * ## `"socket"`
   *
   * A socket of its own.
   * ## `"browser"`
   *
   * To run in the harness's web page.
   * ## `"native"`
   *
   * Machine code, such as a native addon.
   * ## `"api"`
   *
   * A function or a module that the sandbox does not have.
   * ## `"package"`
   *
   * A package that is not there.
   * ## `"service"`
   *
   * A service of its harness.
   * ## `"event"`
   *
   * An event that is never sent.
   * ## `"other-plugin"`
   *
   * To change another plugin, or to serve one.
   * ## `"registration"`
   *
   * A hook or a command that its manifest does not ask for.
   * ## `"setting"`
   *
   * A value for this setting.
   * ## `"secret"`
   *
   * A value for this secret.
   * ## `"read"`
   *
   * To read this path, which is absolute or starts at `~`. The user is told only if
   * something is there.
   * ## `"write"`
   *
   * To write this path.
   */
  export type Kind = "program" | "socket" | "browser" | "native" | "api" | "package" | "service" | "event" | "other-plugin" | "registration" | "setting" | "secret" | "read" | "write";
}

declare module 'stockade:plugin/pre-step@1.1.0' {
  /**
   * Is given what happened since its last call for this session, and the state that it returned
   * then. The state is empty at first, and again after a failed call or an update. Any instance
   * may get any session, so keep nothing about a session anywhere else.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function beforeStep(next: Step, events: Array<Event>, state: Uint8Array): Outcome;
  export type Problem = import('stockade:plugin/types@1.1.0').Problem;
  export type Event = import('stockade:plugin/events@1.1.0').Event;
  export type Step = import('stockade:plugin/events@1.1.0').Step;
  /**
   * What a verdict asks for.
   * # Variants
   *
   * ## `"remind"`
   *
   * Put the text before the model in this step.
   * ## `"stop"`
   *
   * End the turn and show the text to the user. The first stop is given alone.
   */
  export type Action = "remind" | "stop";
  /**
   * One rule's intervention.
   */
  export interface Verdict {
    /**
     * The rule that fired: at most 64 ASCII letters, digits, `-`, `_` or `:`.
     */
    rule: string,
    /**
     * What to do.
     */
    action: Action,
    /**
     * At most 4 KiB.
     */
    text: string,
  }
  /**
   * The answer to `before-step`.
   */
  export interface Outcome {
    /**
     * At most 16. With none, the step proceeds.
     */
    verdicts: Array<Verdict>,
    /**
     * What the next call for this session gets as `state`. At most 64 KiB.
     */
    state: Uint8Array,
  }
}

declare module 'stockade:plugin/prompt@1.1.0' {
  /**
   * Is called before every request to the model. The texts may total 32 KiB. After an error, a
   * running host keeps the last good answer.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function sections(): Array<Section>;
  export type Problem = import('stockade:plugin/types@1.1.0').Problem;
  /**
   * One piece of the system prompt.
   */
  export interface Section {
    /**
     * At most 64 ASCII letters, digits, `-`, `_` or `:`. The host puts `plugin:NAME:` before it.
     */
    name: string,
    /**
     * Sections come in ascending order.
     */
    order: number,
    /**
     * Given to the model exactly as written. A section without text is dropped.
     */
    text: string,
  }
}

declare module 'stockade:plugin/skill-provider@1.1.0' {
  /**
   * Lists summaries. The host keeps the answer until a file that this call looked at changes.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function listSkills(origin: Origin): Listing;
  /**
   * Loads one skill, given the name and file that were listed. The call sees the same mounts
   * as the listing did, but may reach another instance.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function loadSkill(name: string, file: Location | undefined): Skill;
  export type Location = import('stockade:plugin/types@1.1.0').Location;
  export type Problem = import('stockade:plugin/types@1.1.0').Problem;
  /**
   * Which half of its skills a provider is asked for. They are asked for apart, so that a slow
   * or broken workspace cannot cost the user's own skills.
   * # Variants
   *
   * ## `"user"`
   *
   * Those that are the same in every project. Project mounts are hidden from this call.
   * ## `"project"`
   *
   * Those of the current project. Only a plugin with a project mount gets this call, and
   * it sees no other mount.
   */
  export type Origin = "user" | "project";
  /**
   * What the catalog shows of a skill.
   */
  export interface Summary {
    /**
     * Lower-case ASCII letters and digits, in words joined by single hyphens.
     */
    name: string,
    /**
     * What the skill does. It must not be empty.
     */
    description: string,
    /**
     * When the model should reach for it.
     */
    whenToUse?: string,
    /**
     * A JSON object of the author's own fields.
     */
    metadata?: string,
    /**
     * Whether the model may load it.
     */
    modelInvocable: boolean,
    /**
     * Whether the user may call it by name.
     */
    userInvocable: boolean,
    /**
     * The lower rank wins a name. The host worsens it to the best rank that was granted.
     */
    rank: number,
    /**
     * The file that it came from, if any. The folder around it holds the skill's resources.
     */
    file?: Location,
  }
  /**
   * What became of a file or folder that needs the user's attention.
   * # Variants
   *
   * ## `"repaired"`
   *
   * The skill is listed, but its file should be mended.
   * ## `"skipped"`
   *
   * The file is not listed.
   * ## `"incomplete"`
   *
   * Skills may be missing, which makes the catalog incomplete.
   */
  export type Finding = "repaired" | "skipped" | "incomplete";
  /**
   * A finding and its cause.
   */
  export interface Note {
    /**
     * What became of it.
     */
    finding: Finding,
    /**
     * Why, and where.
     */
    problem: Problem,
  }
  /**
   * The answer to `list-skills`.
   */
  export interface Listing {
    /**
     * Of two skills with one name and one rank, the earlier wins.
     */
    skills: Array<Summary>,
    /**
     * What the user should know.
     */
    notes: Array<Note>,
  }
  /**
   * A skill with its instructions.
   */
  export interface Skill {
    /**
     * As it reads now. If the name has changed since the listing, the load fails.
     */
    summary: Summary,
    /**
     * The text that the model gets.
     */
    content: string,
  }
}

declare module 'stockade:plugin/surroundings@1.1.0' {
  /**
   * There are none without the `surroundings` permission.
   */
  export function realPaths(): Paths | undefined;
  /**
   * The name of the user's time zone. It is `UTC` without the `surroundings` permission.
   */
  export function timeZone(): string;
  /**
   * How many seconds that zone is ahead of UTC, at a time in seconds since 1970.
   */
  export function utcOffset(time: bigint): number;
  /**
   * The text that stands for a secret with `placeholder = true`, once the user has set it.
   */
  export function placeholder(secret: string): string | undefined;
  /**
   * Absolute paths, as the user and the model know them.
   */
  export interface Paths {
    /**
     * The user's home folder.
     */
    home?: string,
    /**
     * The call's working directory.
     */
    cwd?: string,
    /**
     * Each mount that the call may use, with its path. One that has two paths comes twice.
     */
    mounts: Array<[string, string]>,
  }
}

declare module 'stockade:plugin/tool-gate@1.1.0' {
  /**
   * Rules on a call before it runs. `arguments` is given only with the `conversation` permission.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function checkCall(tool: string, arguments: string | undefined): Ruling;
  /**
   * Names the ranges of a result that the host is to replace with its own marker. It is called
   * only with the `conversation` permission.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function checkResult(tool: string, text: string): Array<Range>;
  export type Problem = import('stockade:plugin/types@1.1.0').Problem;
  /**
   * What a gate says of a call. Of several gates, the strictest wins.
   */
  export type Ruling = RulingPass | RulingAsk | RulingDeny;
  /**
   * No objection. The harness's own rules still apply.
   */
  export interface RulingPass {
    tag: 'pass',
  }
  /**
   * Ask the user, for this reason of at most 4 KiB.
   */
  export interface RulingAsk {
    tag: 'ask',
    val: string,
  }
  /**
   * Refuse the call, for this reason of at most 4 KiB.
   */
  export interface RulingDeny {
    tag: 'deny',
    val: string,
  }
  /**
   * A stretch of text, in bytes of UTF-8. The host widens it to whole characters.
   */
  export interface Range {
    /**
     * The first byte.
     */
    start: number,
    /**
     * The byte after the last.
     */
    end: number,
  }
}

declare module 'stockade:plugin/tool-use@1.1.0' {
  /**
   * Describes a call, given as a gate or a message gives it. Without `arguments`, only the
   * kind is known.
   */
  export function describe(tool: string, arguments: string | undefined): Description;
  /**
   * What sort of thing a call does.
   * # Variants
   *
   * ## `"shell"`
   *
   * It runs a command.
   * ## `"read"`
   *
   * It reads files.
   * ## `"write"`
   *
   * It writes a whole file.
   * ## `"edit"`
   *
   * It changes part of a file.
   * ## `"search"`
   *
   * It looks for files, or for text in them.
   * ## `"fetch"`
   *
   * It gets something from the web.
   * ## `"todo"`
   *
   * It writes the todo list.
   * ## `"other"`
   *
   * Anything else, such as a plugin's tool.
   */
  export type ToolKind = "shell" | "read" | "write" | "edit" | "search" | "fetch" | "todo" | "other";
  /**
   * A call, in the same terms for every harness.
   */
  export interface Description {
    /**
     * What sort of thing it does.
     */
    kind: ToolKind,
    /**
     * The command, if it runs one.
     */
    command?: string,
    /**
     * The files and folders that its arguments name, as the model wrote them, sorted. Those
     * inside a command are not among them.
     */
    paths: Array<string>,
    /**
     * The arguments without labels and time-outs, as JSON with sorted keys. Arguments that
     * are not JSON are only trimmed.
     */
    essentials?: string,
  }
}

declare module 'stockade:plugin/toolbox@1.1.0' {
  /**
   * In `list-tools`, says more about one of the tools that it returns.
   */
  export function declare(tool: string, traits: Traits): void;
  /**
   * In `call-tool`, adds a PNG, JPEG, GIF or WebP image to the result, or says why it cannot.
   * A result has at most 16, and they count toward its 4 MiB.
   *
   * @throws {Error & { payload: string }} The error of the result, as the `payload` of the thrown error.
   */
  export function attachImage(content: Uint8Array): void;
  /**
   * In `call-tool`, sets the result's structured data, which is JSON, or says why it cannot. A
   * program that calls the tool gets this. The model gets the text.
   *
   * @throws {Error & { payload: string }} The error of the result, as the `payload` of the thrown error.
   */
  export function attachData(json: string): void;
  /**
   * Has the host call `list-tools` again, and tell the harness. It does nothing in `list-tools`.
   */
  export function listChanged(): void;
  /**
   * What is true of a tool besides its name, description and parameters.
   */
  export interface Traits {
    /**
     * It changes nothing, so a harness may run it beside others, or without asking. The host
     * lets its calls write only in the plugin's `data`.
     */
    readOnly: boolean,
    /**
     * A JSON Schema, as for the parameters, of the data that each of its calls attaches.
     */
    dataSchema?: string,
  }
}

declare module 'stockade:plugin/tools@1.1.0' {
  /**
   * Declares at most 256 tools. The host keeps the answer until the plugin's settings change, or
   * it calls `toolbox.list-changed`.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function listTools(): Array<Tool>;
  /**
   * Runs a tool. `arguments` is JSON that the host has checked against the schema. The model
   * gets the text, of at most 4 MiB, or the problem as a tool error.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function callTool(name: string, arguments: string): string;
  export type Problem = import('stockade:plugin/types@1.1.0').Problem;
  /**
   * What the model is told of a tool.
   */
  export interface Tool {
    /**
     * One of the names in the manifest. Under `tools = true` it is any name of ASCII letters,
     * digits, `-` and `_`, and the host puts the plugin's name and `__` before it.
     */
    name: string,
    /**
     * What it does. At most 4 KiB.
     */
    description: string,
    /**
     * A JSON Schema of type `object`, of at most 64 KiB, that refers to no other document.
     */
    parameters: string,
  }
}

declare module 'stockade:plugin/turn-end@1.1.0' {
  /**
   * Runs beside the next turn, for at most 4 seconds.
   *
   * @throws {Problem} To return the error of the result, throw it, or an `Error` that has it as its `payload`.
   */
  export function turnEnded(turn: Turn): void;
  export type Problem = import('stockade:plugin/types@1.1.0').Problem;
  /**
   * A turn that is over.
   */
  export interface Turn {
    /**
     * Counted from 1 within the session.
     */
    number: number,
    /**
     * How many messages the model wrote in it.
     */
    steps: number,
    /**
     * The harness's word for how it ended, such as `completed`, `aborted` or `error`.
     */
    reason: string,
    /**
     * Milliseconds since 1970.
     */
    timeMs: bigint,
  }
}

declare module 'stockade:plugin/types@1.1.0' {
  /**
   * A file or folder as a plugin knows it. A plugin never sees a path of the host.
   */
  export interface Location {
    /**
     * One of the names that `fs.mounts` returns.
     */
    mount: string,
    /**
     * Segments joined by `/`, or empty for the mount itself. `..`, a leading `/`, NUL,
     * backslashes and drives are refused, and on Windows so are device names such as `con`.
     */
    path: string,
  }
  /**
   * Something that went wrong, in words for the user.
   */
  export interface Problem {
    /**
     * The cause and, if possible, what to do about it. At most 4 KiB.
     */
    message: string,
    /**
     * The file concerned. The host shows it as the user would name it.
     */
    at?: Location,
  }
}

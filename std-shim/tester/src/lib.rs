//! The engine behind the tester page, as a WebAssembly module.
//!
//! The page writes its input where [`reserve`] says, and calls [`answer`]. That returns the address
//! of the output, and [`output_len`] gives its length. `web/types.d.ts` describes the JSON.

mod changes;
mod editor;
mod verdicts;

use std::cell::RefCell;
use std::error::Error;

use robotgate::analysis::owner::Readings;
use robotgate::blocking::Wish;
use robotgate::{Dialect, Options};
use serde::{Deserialize, Serialize};

use crate::changes::Comparison;
use crate::editor::{BoxEdit, Decoded, Findings};
use crate::verdicts::{Explanation, File, Survey, Test};

thread_local! {
    /// The input of a call, and then its output.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for `len` bytes of input, and returns their address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(len: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(len, 0);
        buffer.as_mut_ptr()
    })
}

/// The length of the last call's output.
#[unsafe(no_mangle)]
pub extern "C" fn output_len() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Replaces the input with `{"Ok": value}` or `{"Err": message}`.
///
/// The input is a file, an older file to compare it with, and a question.
#[unsafe(no_mangle)]
pub extern "C" fn answer(file_len: usize, old_len: usize) -> *const u8 {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = respond(buffer, file_len, old_len)
            .unwrap_or_else(|error| to_json(&Err::<(), _>(error.to_string())));
        buffer.as_ptr()
    })
}

#[derive(Deserialize)]
struct Question {
    /// A dialect's name, or `auto` for that of each crawler.
    dialect: String,
    request: Request,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Decode {},
    Lint {},
    Test { agents: Vec<String>, urls: Vec<String> },
    Explain { agent: String, url: Option<String> },
    Survey { url: Option<String> },
    Compare {},
    Block { names: Vec<String>, wish: Wish },
}

fn respond(input: &[u8], file_len: usize, old_len: usize) -> Result<Vec<u8>, Box<dyn Error>> {
    let (bytes, rest) = input.split_at_checked(file_len).ok_or("the input is too short")?;
    let (old, question) = rest.split_at_checked(old_len).ok_or("the input is too short")?;
    let Question { dialect, request } = serde_json::from_slice(question)?;
    let chosen: Option<Dialect> = (dialect != "auto").then(|| dialect.parse()).transpose()?;
    let read = |bytes| Readings::parse(bytes, chosen, Options::DEFAULT_SIZE_LIMIT);
    let file = File { bytes, chosen, readings: read(bytes) };
    Ok(match request {
        Request::Decode {} => ok(Decoded::new(bytes)),
        Request::Lint {} => ok(Findings::new(&file.readings.general)),
        Request::Test { agents, urls } => ok(Test::new(&file, &agents, &urls)),
        Request::Explain { agent, url } => ok(Explanation::new(&file, &agent, url.as_deref())),
        Request::Survey { url } => ok(Survey::all(&file, url.as_deref())),
        Request::Compare {} => ok(Comparison::new(&read(old).diff(&file.readings))),
        Request::Block { names, wish } => ok(BoxEdit::new(bytes, &names, wish, chosen)?),
    })
}

fn ok(value: impl Serialize) -> Vec<u8> {
    to_json(&Ok::<_, ()>(value))
}

fn to_json(reply: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(reply).expect("replies have only string keys")
}

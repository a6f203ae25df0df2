//! Results to stdout, messages to stderr, and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU8, Ordering};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use robotgate::text;
use serde::Serialize;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// How a command ended. Over many inputs, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Success = 0,
    /// The answer is no: a URL is disallowed, or a file has a fault.
    Negative = 1,
    Error = 2,
}

/// The worst status so far. It is kept here so that it outlives a command whose pipe is closed.
static WORST: AtomicU8 = AtomicU8::new(Status::Success as u8);

/// Makes the exit status at least `status`. Call it before writing the result that it stands for.
pub(crate) fn record(status: Status) {
    WORST.fetch_max(status as u8, Ordering::Relaxed);
}

pub(crate) fn exit_code() -> ExitCode {
    WORST.load(Ordering::Relaxed).into()
}

/// Buffered standard output. Flush it at the end, so that a failed write is reported.
pub(crate) struct Output {
    writer: BufWriter<Box<dyn Write>>,
    has_colour: bool,
}

impl Output {
    pub(crate) fn new() -> Self {
        let stdout = io::stdout().lock();
        let has_colour = AutoStream::choice(&stdout) != ColorChoice::Never;
        // Styles are left out where they are chosen, so plain output need not be filtered.
        let sink: Box<dyn Write> =
            if has_colour { Box::new(AutoStream::auto(stdout)) } else { Box::new(stdout) };
        Self { writer: BufWriter::with_capacity(1 << 16, sink), has_colour }
    }

    /// `style` on a terminal, and otherwise none.
    pub(crate) fn style(&self, style: Style) -> Style {
        if self.has_colour { style } else { Style::new() }
    }

    /// Writes one line of JSON.
    pub(crate) fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        write_json(&mut self.writer, value)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes a file's lines so that they are safe in a terminal or a log. Tabs stay as they are.
pub(crate) fn write_lines(out: &mut dyn Write, text: &[u8]) -> io::Result<()> {
    let mut pieces = text.split_inclusive(|byte| b"\t\r\n".contains(byte)).peekable();
    while let Some(piece) = pieces.next() {
        match piece {
            [rest @ .., b'\t'] => write!(out, "{}\t", text::escape(rest))?,
            [rest @ .., b'\r'] if pieces.peek() == Some(&&b"\n"[..]) => {
                write!(out, "{}\r", text::escape(rest))?;
            }
            [rest @ .., b'\r' | b'\n'] | rest => writeln!(out, "{}", text::escape(rest))?,
        }
    }
    Ok(())
}

/// Writes one line of JSON that is also safe to show in a terminal.
pub(crate) fn write_json(writer: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *writer, TerminalSafe))?;
    writer.write_all(b"\n")
}

/// Also escapes the control characters that JSON would let through.
struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        mut rest: &str,
    ) -> io::Result<()> {
        // JSON has escaped all below the space. With no early exit, this test is vectorised.
        if rest.bytes().fold(0, u8::max) <= b'~' {
            return writer.write_all(rest.as_bytes());
        }
        while let Some((at, c)) = rest.char_indices().find(|&(_, c)| text::needs_escape(c)) {
            write!(writer, "{}\\u{:04x}", &rest[..at], u32::from(c))?;
            rest = &rest[at + c.len_utf8()..];
        }
        writer.write_all(rest.as_bytes())
    }
}

/// Prints a warning on one line, with control characters escaped.
pub(crate) fn warn(message: impl Display) {
    tell("warning", WARNING, &message);
}

/// Prints an error on one line, with control characters escaped, and [records](record) it.
pub(crate) fn error(message: impl Display) {
    record(Status::Error);
    tell("error", BAD, &message);
}

fn tell(label: &str, style: Style, message: &dyn Display) {
    let line = format!("{style}{label}:{style:#} {}\n", text::escape(message.to_string()));
    // If stderr is gone, there is nobody left to tell.
    let _ = anstream::stderr().write_all(line.as_bytes());
}

/// The start of `bytes`, for naming something long in a message.
pub(crate) fn abridged(bytes: &[u8]) -> String {
    const SHOWN: usize = 80;
    let text = text::to_str(bytes);
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into_owned(),
    }
}

pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

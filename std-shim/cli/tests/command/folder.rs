//! Starts the command in a folder of its own.

use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;

use serde_json::Value;
use tempfile::TempDir;

/// The exit status, standard output and standard error.
pub(crate) type Ran = (i32, String, String);

/// The same, by name.
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn json(&self) -> Vec<Value> {
        json_lines(&self.stdout)
    }

    pub(crate) fn column(&self, name: &str) -> Value {
        self.json().iter().map(|row| row[name].clone()).collect()
    }
}

impl From<Ran> for Run {
    fn from((code, stdout, stderr): Ran) -> Self {
        Self { code, stdout, stderr }
    }
}

/// Runs the command in an empty folder.
pub(crate) fn run(args: &[&str]) -> Run {
    run_with(args, "", &[])
}

pub(crate) fn run_with(args: &[&str], input: &str, variables: &[(&str, &str)]) -> Run {
    finish(Folder::with(&[]).command_with(args).envs(variables.iter().copied()), input.as_bytes())
        .into()
}

/// A temporary folder, and the command's working directory.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    /// A folder where `robots.txt` holds `text`.
    pub(crate) fn with_robots(text: impl AsRef<[u8]>) -> Self {
        let folder = Self::with(&[]);
        folder.write("robots.txt", text);
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command, not yet started. Spaces divide `args`.
    pub(crate) fn command(&self, args: &str) -> Command {
        self.command_with(&args.split(' ').collect::<Vec<_>>())
    }

    /// The same, for arguments that may hold a space. It has no proxy settings.
    pub(crate) fn command_with(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_robotgate"));
        for name in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "CLICOLOR_FORCE"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        command.current_dir(&self.0).args(args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, args: &str) -> Ran {
        self.pipe(args, io::empty())
    }

    /// Runs the command with `input` on its standard input.
    pub(crate) fn pipe(&self, args: &str, input: impl Read + Send) -> Ran {
        finish(&mut self.command(args), input)
    }

    /// Runs the command with the file `stdin`, which holds `input`, as its standard input.
    pub(crate) fn feed(&self, args: &str, input: impl AsRef<[u8]>) -> Run {
        self.write("stdin", input);
        let file = fs::File::open(self.path("stdin")).unwrap();
        finish(self.command(args).stdin(file), io::empty()).into()
    }

    /// What the command prints, as one value a line.
    pub(crate) fn json(&self, args: &str) -> Vec<Value> {
        json_lines(&self.run(args).1)
    }
}

/// Runs a command from [`Folder::command`] to its end.
pub(crate) fn finish(command: &mut Command, mut input: impl Read + Send) -> Ran {
    let mut child = command.spawn().unwrap();
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // The command may rightly stop reading, which fails the copy.
        scope.spawn(move || stdin.map(|mut stdin| io::copy(&mut input, &mut stdin)));
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

pub(crate) fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

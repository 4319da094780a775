//! Results go to standard output; progress, warnings and errors to standard error.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::{Error, Problem, Result};
use crate::run::runner::{Observer, Warnings};

const BAR: &str = "{msg} {bar:30} {percent:>3}%  {eta} left";
const SPINNER: &str = "{msg} {spinner} {elapsed}";
const TICK: Duration = Duration::from_millis(200);

/// Standard output and standard error: answers, warnings and progress.
#[derive(Clone)]
pub(super) struct Console {
    /// The progress bar, which draws only on a terminal.
    bar: ProgressBar,
    quiet: bool,
    /// Whether warnings are errors.
    strict: bool,
    warnings: Arc<Warnings>,
}

impl Console {
    pub fn new(quiet: bool, strict: bool) -> Self {
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        Self { bar, quiet, strict, warnings: Arc::default() }
    }

    pub fn print(&self, text: &str) -> Result<()> {
        self.write(io::stdout().lock(), |out| out.write_all(text.as_bytes()))
    }

    /// For a command's last words, which are written as they are made. The program ends if their reader leaves.
    pub fn stream(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.write(BufWriter::new(UntilClosed(io::stdout().lock())), write)
    }

    /// A reader that has closed the pipe has all it wants, so that is no failure.
    fn write(&self, mut out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.bar.finish_and_clear();
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Problem::new(format!("cannot write to standard output: {error}")).into())
            }
            _ => Ok(()),
        }
    }

    pub fn note(&self, text: &str) {
        if !self.quiet {
            self.bar.suspend(|| tell(text));
        }
    }

    pub fn fail(&self, error: &Error) {
        self.bar.finish_and_clear();
        tell(&error.render(true));
    }
}

/// Standard output that ends the program once its pipe is closed, since a trial cannot be stopped halfway.
struct UntilClosed(io::StdoutLock<'static>);

impl Write for UntilClosed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.0.write(bytes) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
            written => written,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The stream drops the colours for a pipe, or for `NO_COLOR`. If it fails, there is nowhere left to say so.
fn tell(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

impl Observer for Console {
    fn begin(&self, what: &str, steps: u64) {
        if self.bar.is_hidden() {
            return;
        }
        let template = if steps == 0 { SPINNER } else { BAR };
        self.bar.set_style(ProgressStyle::with_template(template).expect("the templates are sound"));
        self.bar.set_message(what.to_owned());
        self.bar.reset();
        self.bar.set_length(steps);
        self.bar.enable_steady_tick(TICK);
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }

    fn warn(&self, problem: &Problem) {
        if self.warnings.add(problem) && !self.strict {
            self.note(&(problem.render(true, true) + "\n"));
        }
    }

    fn warnings(&self) -> Result<Vec<Problem>> {
        let mut problems = self.warnings.warnings()?;
        if !self.strict || problems.is_empty() {
            return Ok(problems);
        }
        let refusal = Problem::new("`--strict` makes every warning an error");
        problems.push(refusal.help("mend what is marked, or leave out `--strict` to go on all the same"));
        Err(Error { problems })
    }
}

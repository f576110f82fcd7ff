//! `webcl-validator`: the Khronos validator's command, for scripts that were written against it.
#![forbid(unsafe_code)]

mod header;
mod input;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use webcl_clv_engine::{Level, Program, Settings};
use webcl_validator::{Options, Source, printable};

const USAGE: &str = "\
Usage: webcl-validator FILE|- [-DNAME[=VALUE]]... [--disable=EXTENSION]... [-IDIR]... [-include FILE]...

Prints a JSON header and the rewritten program, with sizes counted in elements, and exits with 0;
or prints errors and exits with 1. Other options are ignored. See also webcl-validate.";

/// What `--disable` knows. Only the first two change the language.
const EXTENSIONS: [&str; 5] = [
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_gl_sharing",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
];

struct Arguments<'a> {
    extensions: Vec<&'a str>,
    defines: Vec<&'a str>,
    directories: Vec<&'a Path>,
    includes: Vec<&'a Path>,
}

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let is_help = |first: &OsString| ["-h", "-help", "--help"].iter().any(|flag| first == flag);
    let outcome = match arguments.split_first() {
        Some((input, options)) if !is_help(input) => {
            run(Path::new(input), options).map_err(|cause| format!("error: {}", printable(&cause)))
        }
        _ => Err(USAGE.to_owned()),
    };
    outcome.unwrap_or_else(|message| {
        complain(&message);
        ExitCode::FAILURE
    })
}

fn run(file: &Path, options: &[OsString]) -> Result<ExitCode, String> {
    let arguments = parse(options)?;
    let bytes =
        input::read(file).map_err(|error| format!("cannot read `{}`: {error}", file.display()))?;
    let source = Source::from_bytes(file.to_string_lossy(), &bytes);
    if source.text().is_empty() && arguments.includes.is_empty() {
        return Err("the program is empty".to_owned());
    }

    let mut settings = Settings::khronos(&arguments.extensions, &arguments.defines);
    if !arguments.directories.is_empty() || !arguments.includes.is_empty() {
        let language = settings
            .language
            .resolver(input::Files)
            .skip_cycles_in_preludes();
        let language = [Path::new(".")]
            .iter()
            .chain(&arguments.directories)
            .fold(language, Options::include_path);
        settings.language = arguments.includes.iter().fold(language, Options::prelude);
    }
    let program = Program::new(source, settings).map_err(|failure| failure.to_string())?;
    print_log(&program);
    let Some(output) = &program.output else {
        return Ok(ExitCode::FAILURE);
    };
    let text = header::header(output) + output.source();
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and(stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}"))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn parse(options: &[OsString]) -> Result<Arguments<'_>, String> {
    let mut arguments = Arguments {
        extensions: EXTENSIONS.to_vec(),
        defines: Vec::new(),
        directories: Vec::new(),
        includes: Vec::new(),
    };
    let mut options = options.iter().map(|option| {
        let text = option.to_str();
        text.ok_or_else(|| format!("the option `{}` is not UTF-8", option.display()))
    });
    while let Some(option) = options.next().transpose()? {
        let mut operand = |joined| match joined {
            "" => options
                .next()
                .unwrap_or_else(|| Err(format!("`{option}` needs an argument"))),
            _ => Ok(joined),
        };
        if option == "-include" {
            arguments.includes.push(Path::new(operand("")?));
        } else if let Some(define) = option.strip_prefix("-D") {
            arguments.defines.push(operand(define)?);
        } else if let Some(directory) = option.strip_prefix("-I") {
            arguments.directories.push(Path::new(operand(directory)?));
        } else if let Some(extension) = option.strip_prefix("--disable=") {
            if !EXTENSIONS.contains(&extension) {
                return Err(format!("cannot disable unknown extension `{extension}`"));
            }
            arguments.extensions.retain(|name| *name != extension);
        }
    }
    Ok(arguments)
}

fn print_log(program: &Program) {
    /// A minified program is one line, which each message would repeat.
    const LONGEST_LINE: usize = 500;
    for message in &program.log {
        let level = match message.level {
            Level::Note => "note",
            Level::Warning => "warning",
            Level::Error => "error",
        };
        complain(&format!("{level}: {}", message.text));
        if let Some(line) = message.line() {
            let line: String = message.source.text()[line]
                .chars()
                .take(LONGEST_LINE)
                .collect();
            complain(&printable(&line.replace('\t', "    ")));
        }
    }
}

/// Writes a line to stderr. If that is closed, the exit code still tells.
fn complain(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

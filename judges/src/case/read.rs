//! Reads the text form of a case.

use super::{Arg, Case, Contents, IMAGE_KINDS, Launch, Original, Pattern};
use crate::scalar::Scalar;
use std::str::FromStr;

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut case = Case::default();
        for (index, line) in text.lines().enumerate() {
            if let Some(directive) = line.strip_prefix("//:") {
                let words: Vec<&str> = directive.split_whitespace().collect();
                case.apply(&words)
                    .map_err(|why| format!("line {}: {why}", index + 1))?;
            } else {
                case.source.extend([line, "\n"]);
            }
        }
        case.source = format!("{}\n", case.source.trim_end());
        Ok(case)
    }
}

impl Case {
    fn apply(&mut self, words: &[&str]) -> Result<(), String> {
        match words {
            ["std", name] => self.settings.profile = Some(name.to_string()),
            ["enable", name] => self.settings.extensions.push(name.to_string()),
            ["define", definition] => self.settings.defines.push(definition.to_string()),
            ["kernel", name] => self.settings.kernel = Some(name.to_string()),
            ["report-faults"] => self.settings.report_faults = true,
            ["loop-budget", budget] => self.settings.loop_budget = Some(number(budget)?),
            ["form", form] => self.settings.form = clap::ValueEnum::from_str(form, false)?,
            ["driver", name] => self.settings.driver = Some(name.to_string()),
            ["tripwires"] => self.settings.tripwires = true,
            ["without", pass] => self.settings.without = Some(pass.to_string()),
            ["launch", fields @ ..] => self.launches.push(launch(fields)?),
            _ => {
                let launch = self.launches.last_mut().ok_or("expected `launch` first")?;
                match words {
                    ["status", status @ ..] => launch.status = Some(status.join(" ")),
                    _ => launch.args.push(argument(words, &launch.args)?),
                }
            }
        }
        Ok(())
    }
}

fn launch(fields: &[&str]) -> Result<Launch, String> {
    let mut launch = Launch {
        global: vec![1],
        ..Launch::default()
    };
    for field in fields {
        match field.split_once('=') {
            Some(("global", sizes)) => launch.global = extents(sizes)?,
            Some(("local", sizes)) => launch.local = extents(sizes)?,
            Some(("offset", sizes)) => launch.offset = extents(sizes)?,
            Some(("original", "same")) => launch.original = Original::Same,
            Some(("original", "faulty")) => launch.original = Original::Faulty,
            _ => return Err(format!("`{field}` is not a field of a launch")),
        }
    }
    if launch.local.is_empty() {
        launch.local.clone_from(&launch.global);
    }
    launch.local.resize(launch.global.len(), 1);
    launch.offset.resize(launch.global.len(), 0);
    Ok(launch)
}

fn argument(words: &[&str], earlier: &[Arg]) -> Result<Arg, String> {
    Ok(match words {
        ["null"] => Arg::Null,
        ["local", bytes] => Arg::Local(number(bytes)?),
        ["alias", of, bytes @ ..] => {
            let of: usize = number(of)?;
            if !matches!(earlier.get(of), Some(Arg::Buffer(_))) {
                return Err(format!("argument {of} is not an earlier buffer"));
            }
            Arg::Alias {
                of,
                bytes: bytes.first().map(|bytes| number(bytes)).transpose()?,
            }
        }
        ["sampler", coordinates, address, filter] => {
            Arg::Sampler([coordinates, address, filter].map(|word| word.to_string()))
        }
        [word, channel, size, element, values @ ..]
            if let Some(&(kind, axes)) = IMAGE_KINDS.iter().find(|it| it.0 == *word) =>
        {
            Arg::Image {
                channel: channel.to_string(),
                kind,
                size: [extents(size)?, vec![1; 3 - axes]]
                    .concat()
                    .try_into()
                    .map_err(|_| format!("an {kind} has {axes} dimensions"))?,
                contents: contents(element, values)?,
            }
        }
        [element, values @ ..] if element.ends_with("[]") => {
            Arg::Buffer(contents(element, values)?)
        }
        [element, values @ ..] => {
            let contents = contents(element, values)?;
            Arg::Value(contents.element, contents.before)
        }
        [] => return Err("an empty directive".into()),
    })
}

fn contents(element: &str, words: &[&str]) -> Result<Contents, String> {
    let element = Scalar::named(element.trim_end_matches("[]"))
        .ok_or_else(|| format!("`{element}` is not a kind of argument"))?;
    let mut sides = words.splitn(2, |word| *word == "->");
    let before = pattern(element, sides.next().unwrap_or_default())?;
    let after = sides
        .next()
        .map_or(Ok(before.clone()), |words| pattern(element, words))?;
    if before.len() != after.len() {
        return Err(format!(
            "{} bytes before `->`, {} after",
            before.len(),
            after.len()
        ));
    }
    let before = before
        .into_iter()
        .collect::<Option<_>>()
        .ok_or("`?` is for results only")?;
    Ok(Contents {
        element,
        before,
        after,
    })
}

fn pattern(element: Scalar, words: &[&str]) -> Result<Pattern, String> {
    let mut bytes = Pattern::new();
    for word in words {
        let (value, times) = word.split_once('*').unwrap_or((word, "1"));
        let one: Pattern = match value {
            "?" => vec![None; element.size()],
            _ => element.bytes(bits(element, value)?).map(Some).collect(),
        };
        bytes.extend(one.repeat(number(times)?));
    }
    Ok(bytes)
}

fn bits(element: Scalar, word: &str) -> Result<u64, String> {
    if let Some(digits) = word.strip_prefix("0x") {
        return u64::from_str_radix(digits, 16).map_err(|error| format!("`{word}`: {error}"));
    }
    Ok(match element {
        Scalar::Float => number::<f32>(word)?.to_bits().into(),
        Scalar::Double => number::<f64>(word)?.to_bits(),
        _ => element.wrap(number(word)?),
    })
}

fn extents(text: &str) -> Result<Vec<usize>, String> {
    text.split('x').map(number).collect()
}

fn number<T: FromStr>(word: &str) -> Result<T, String> {
    word.parse()
        .map_err(|_| format!("`{word}` is not a number"))
}

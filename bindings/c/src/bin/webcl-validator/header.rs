//! The comment of JSON that describes the kernels.
//!
//! Scripts match it line by line, so it keeps the Khronos validator's layout and order of keys.
//! Its strings are identifiers and type names, which need no escapes.

use webcl_clv_engine::Output;
use webcl_rewriter::{AddressSpace, ArgInfo, ArgKind, ImageAccess};

enum Json {
    Number(u32),
    Text(String),
    Object(Vec<(String, Json)>),
}

pub(crate) fn header(output: &Output) -> String {
    let kernels = output.kernels().iter().enumerate().map(|(k, kernel)| {
        let args = kernel.args.iter().enumerate();
        let parameters = args.flat_map(|(a, arg)| parameters(arg, output.type_name(k, a)));
        (kernel.entry.clone(), Json::Object(parameters.collect()))
    });
    let members = [
        text("version", "1.0"),
        ("kernels".to_owned(), Json::Object(kernels.collect())),
    ];
    let mut out = "\n/* WebCL Validator JSON header\n".to_owned();
    print(&members, 0, &mut out);
    out + "\n*/\n\n"
}

/// An argument, and its size if it has one.
fn parameters(arg: &ArgInfo, type_name: &str) -> Vec<(String, Json)> {
    let basics = |index: u32, type_name: &str| {
        let index = ("index".to_owned(), Json::Number(index));
        vec![index, text("type", type_name)]
    };
    let mut members = basics(arg.index, type_name);
    if arg.kind == ArgKind::Image {
        let access = match arg.access {
            ImageAccess::WriteOnly => "write_only",
            _ => "read_only",
        };
        members.push(text("access", access));
    }
    let Some(size_index) = arg.size_index else {
        return vec![(arg.name.clone(), Json::Object(members))];
    };
    let space = match arg.address_space {
        AddressSpace::Constant => "constant",
        AddressSpace::Local => "local",
        _ => "global",
    };
    let size_name = format!("_wcl_{}_size", arg.name);
    members.push(text("address-space", space));
    members.push(text("size-parameter", &size_name));
    vec![
        (arg.name.clone(), Json::Object(members)),
        (size_name, Json::Object(basics(size_index, "ulong"))),
    ]
}

fn text(key: &str, value: &str) -> (String, Json) {
    (key.to_owned(), Json::Text(value.to_owned()))
}

fn print(members: &[(String, Json)], depth: usize, out: &mut String) {
    let indent = "    ".repeat(depth);
    *out += &format!("{indent}{{\n");
    for (position, (key, value)) in members.iter().enumerate() {
        if position > 0 {
            *out += ",\n";
        }
        *out += &format!("{indent}    \"{key}\" :");
        match value {
            Json::Number(number) => *out += &format!(" {number}"),
            Json::Text(text) => *out += &format!(" \"{text}\""),
            Json::Object(inner) => {
                out.push('\n');
                print(inner, depth + 2, out);
            }
        }
    }
    *out += &format!("\n{indent}}}");
}

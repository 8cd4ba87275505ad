//! No modules import one another in a circle, in this crate or in any beside it.
//!
//! In each folder, the files and subfolders must have an order in which imports point one way.
//! What a folder's own `mod.rs` defines is common to all of them. Tests may import anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Module = Vec<String>;

/// The code of each module, without comments and tests.
fn read(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let own = [module, std::slice::from_ref(&name)].concat();
        if name == "tests" || name == "testing" {
            continue;
        } else if path.is_dir() {
            read(&path, &own, sources);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code: Vec<_> = lines.filter(|line| !line.trim().starts_with("//")).collect();
            let is_root = ["mod", "lib", "main"].contains(&name.as_str());
            sources.insert(if is_root { module.to_vec() } else { own }, code.join("\n"));
        }
    }
}

/// The paths at the start of `text`, with one level of braces spread out.
fn paths(text: &str) -> Vec<Module> {
    let end =
        text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != ':').unwrap_or(text.len());
    let head: Module =
        text[..end].split("::").filter(|it| !it.is_empty()).map(String::from).collect();
    let Some(group) = text[end..].strip_prefix('{') else { return vec![head] };
    let items =
        group.split('}').next().unwrap().split(',').map(str::trim).filter(|it| !it.is_empty());
    items.flat_map(paths).map(|tail| [head.clone(), tail].concat()).collect()
}

/// The module that defines what `path` names, seen from `from`, following at most `hops` re-exports.
fn resolve(
    from: &[String],
    path: &[String],
    sources: &BTreeMap<Module, String>,
    hops: u32,
) -> Module {
    let mut module = from.to_vec();
    for name in path {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if sources.contains_key(&child) => module = child,
            _ if hops == 0 => break,
            _ => {
                let imports = sources[&module].split("use ").skip(1).flat_map(paths);
                let mut imports = imports.filter(|import| {
                    let is_local = |first: &String| {
                        ["crate", "super", "self"].contains(&first.as_str())
                            || sources
                                .contains_key(&[&module[..], std::slice::from_ref(first)].concat())
                    };
                    import.last() == Some(name) && is_local(&import[0])
                });
                return imports
                    .next()
                    .map_or(module.clone(), |import| resolve(&module, &import, sources, hops - 1));
            }
        }
    }
    module
}

/// The imports between siblings that lie on or between circles.
fn circles(sources: &BTreeMap<Module, String>) -> BTreeSet<(String, String)> {
    let mut edges = BTreeSet::new();
    for (module, code) in sources {
        let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
        for (at, _) in starts.filter(|(at, _)| !code[..*at].ends_with(':')) {
            for target in paths(&code[at..]).iter().map(|path| resolve(module, path, sources, 8)) {
                let shared = module.iter().zip(&target).take_while(|(a, b)| a == b).count();
                if shared < module.len().min(target.len()) {
                    edges.insert((module[..=shared].join("/"), target[..=shared].join("/")));
                }
            }
        }
    }
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|edge| edge.0 == *to) && before.iter().any(|edge| edge.1 == *from)
        });
        if edges == before {
            return edges;
        }
    }
}

#[test]
fn imports_point_one_way() {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let beside = fs::read_dir(own.parent().unwrap()).unwrap().map(|entry| entry.unwrap().path());
    let mut found = Vec::new();
    for folder in
        beside.filter(|it| it.file_name().unwrap().to_str().unwrap().starts_with("grundy"))
    {
        let mut sources = BTreeMap::new();
        if folder.join("src").is_dir() {
            read(&folder.join("src"), &[], &mut sources);
        }
        found.extend(
            circles(&sources)
                .into_iter()
                .map(|(from, to)| format!("{}: {from} -> {to}", folder.display())),
        );
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_circle_through_a_re_export_is_found() {
    let module = |name: &str, code: &str| {
        (name.split_terminator('/').map(String::from).collect(), code.to_owned())
    };
    let mut sources = BTreeMap::from([
        module("", "pub use a::{A, Other};"),
        module("a", "use crate::b::B;"),
        module("b", ""),
        module("b/c", "use super::B;"),
    ]);
    assert!(circles(&sources).is_empty());
    sources.extend([module("b/c", "use crate::{A, Error};")]);
    assert_eq!(circles(&sources).len(), 2);
}

//! Keeps the README and the docs true: their code is cut from files that tests run, and their links lead somewhere.

use std::fs;
use std::path::Path;

use crate::files::root;

const CHECKED: [&str; 5] = ["csharp", "gdscript", "rust", "json", "xml"];

/// Lines without the indentation that they share.
fn dedent<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let filled = lines.iter().filter(|line| !line.trim().is_empty());
    let shared = filled.map(|line| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
    lines.iter().map(|line| line.get(shared..).unwrap_or_default().trim_end()).collect()
}

/// What is wrong with a page, each with its line. `read` takes a path from the top of the checkout.
fn faults(page: &str, folder: &Path, read: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let lines: Vec<_> = page.lines().collect();
    let mut faults = Vec::new();
    let mut index = 0;
    while index < lines.len() {
        let line = index + 1;
        let Some(language) = lines[index].trim().strip_prefix("```") else {
            let prose: String = lines[index].split('`').step_by(2).collect();
            let links = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
            let broken = links.filter(|link| !link.contains("://") && !folder.join(link).exists());
            faults.extend(broken.map(|link| format!("{line}: the link to {link} leads nowhere")));
            index += 1;
            continue;
        };
        let block: Vec<_> = lines[line..].iter().copied().take_while(|line| line.trim() != "```").collect();
        let before = lines[..index].iter().rev().map(|line| line.trim()).find(|line| !line.is_empty());
        match before.and_then(|line| line.strip_prefix("<!-- from: ")?.strip_suffix(" -->")) {
            Some(path) => match read(path) {
                None => faults.push(format!("{line}: there is no {path}")),
                Some(source) => {
                    let source: Vec<_> = source.lines().collect();
                    if block.is_empty() || !source.windows(block.len()).any(|part| dedent(part) == dedent(&block)) {
                        faults.push(format!("{line}: this is no excerpt of {path}"));
                    }
                }
            },
            None if language.split(',').next().is_some_and(|language| CHECKED.contains(&language)) => {
                faults.push(format!("{line}: put <!-- from: path --> before this block"));
            }
            None => {}
        }
        index += block.len() + 2;
    }
    faults
}

#[test]
fn the_docs_quote_real_files_and_link_to_real_pages() {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut all = Vec::new();
    for page in docs.filter(|path| path.extension().is_some_and(|kind| kind == "md")).chain([root().join("README.md")])
    {
        let text = fs::read_to_string(&page).unwrap_or_else(|error| panic!("{}: {error}", page.display()));
        let found = faults(&text, page.parent().unwrap(), |path| fs::read_to_string(root().join(path)).ok());
        all.extend(found.iter().map(|fault| format!("{}:{fault}", page.file_name().unwrap().display())));
    }
    assert!(all.is_empty(), "\n{}", all.join("\n"));
}

#[test]
fn each_kind_of_fault_is_found() {
    let read = |path: &str| (path == "a.gd").then(|| "func f():\n\tif x:\n\t\ty()\n\n\tz()\n".to_owned());
    let check = |page: &str| faults(page, &root(), read).join("; ");
    assert_eq!(
        check("<!-- from: a.gd -->\n```gdscript\nif x:\n\ty()\n\nz()\n```\n```sh\na[0](b)\n```\n[a](LICENSE#top)"),
        ""
    );
    assert_eq!(check("<!-- from: a.gd -->\n```gdscript\nif x:\ny()\n```"), "2: this is no excerpt of a.gd");
    assert_eq!(check("<!-- from: b.gd -->\n```gdscript\nz()\n```"), "2: there is no b.gd");
    assert_eq!(check("text\n```rust\nf()\n```"), "2: put <!-- from: path --> before this block");
    assert_eq!(check("[a](gone.md)"), "1: the link to gone.md leads nowhere");
}

//! Godot's official releases, checked against their published checksums.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::platform::Platform;
use crate::{files, process};

/// The release that is fetched when there is no Godot.
pub(super) const VERSION: &str = "4.6.3-stable";
const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";
const CHECKSUMS: &str = "SHA512-SUMS.txt";

pub(super) struct Release {
    address: String,
    /// How the names of its files begin.
    stem: String,
    platform: Platform,
}

impl Release {
    pub(super) fn new(tag: &str, platform: Platform) -> Self {
        Self { address: format!("{RELEASES}/{tag}"), stem: format!("Godot_v{tag}"), platform }
    }

    /// The editor's program, from the folder that it was unpacked into.
    pub(super) fn editor(&self) -> String {
        match self.platform.system {
            "windows" => format!("{}_win64_console.exe", self.stem),
            "macos" => "Godot.app/Contents/MacOS/Godot".into(),
            _ => format!("{}_linux.{}", self.stem, self.platform.processor),
        }
    }

    pub(super) fn template(&self) -> String {
        match self.platform.system {
            "windows" => format!("windows_release_{}.exe", self.platform.processor),
            "macos" => "macos.zip".into(),
            "web" if self.platform == Platform::WEB => "web_dlink_nothreads_release.zip".into(),
            "web" => "web_dlink_release.zip".into(),
            _ => format!("linux_release.{}", self.platform.processor),
        }
    }

    pub(super) fn unpack_editor(&self, folder: &Path) -> Result<()> {
        let archive = match self.platform.system {
            "windows" => format!("{}_win64.exe.zip", self.stem),
            "macos" => format!("{}_macos.universal.zip", self.stem),
            _ => format!("{}.zip", self.editor()),
        };
        self.with_archive(&archive, folder, |archive| Ok(archive.extract(folder)?))
    }

    pub(super) fn unpack_template(&self, folder: &Path) -> Result<()> {
        self.with_archive(&format!("{}_export_templates.tpz", self.stem), folder, |archive| {
            let mut template = archive.by_name(&format!("templates/{}", self.template()))?;
            io::copy(&mut template, &mut File::create(folder.join(self.template()))?)?;
            Ok(())
        })
    }

    fn with_archive(
        &self,
        name: &str,
        folder: &Path,
        read: impl Fn(&mut ZipArchive<File>) -> Result<()>,
    ) -> Result<()> {
        let work = tempfile::tempdir_in(folder)?;
        let download = |name: &str| {
            let (address, path) = (format!("{}/{name}", self.address), work.path().join(name));
            eprintln!("Downloading {address}");
            let mut curl = Command::new("curl");
            curl.args(["--fail", "--location", "--progress-bar", "--speed-time", "60", &address, "--output"]);
            process::run(curl.arg(&path)).with_context(|| format!("cannot download {address}")).map(|()| path)
        };
        let checksums = files::read_text(&download(CHECKSUMS)?)?;
        let published = checksums
            .lines()
            .filter_map(|line| line.split_once(' '))
            .find_map(|(checksum, file)| (file.trim() == name).then_some(checksum))
            .with_context(|| format!("{CHECKSUMS} does not list {name}"))?;
        let path = download(name)?;
        ensure!(checksum(File::open(&path)?)? == published, "{name} does not match its published checksum");
        read(&mut files::open_zip(&path)?)
    }
}

fn checksum(contents: impl io::Read) -> Result<String> {
    let mut reader = BufReader::new(contents);
    let mut hash = Sha512::new();
    while let block @ [_, ..] = reader.fill_buf()? {
        hash.update(block);
        let length = block.len();
        reader.consume(length);
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};
    use std::net::TcpListener;
    use std::thread;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn archive(file: &str) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(file, SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
        zip.write_all(b"a program").unwrap();
        zip.finish().unwrap().into_inner()
    }

    /// A release on loopback whose checksums list `name` with the contents `listed`, and which serves `served` for it.
    fn serve(target: &str, name: &'static str, listed: &[u8], served: Option<Vec<u8>>) -> Release {
        let checksums = format!("{}  other.zip\n{}  {name}\n", "0".repeat(128), checksum(listed).unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            for mut stream in listener.incoming().take(2).map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let (status, body) = match (&request[0].split(' ').nth(1).unwrap()[1..], &served) {
                    (CHECKSUMS, _) => ("200 OK", checksums.as_bytes()),
                    (path, Some(served)) if path == name => ("200 OK", &served[..]),
                    _ => ("404 Not Found", &[][..]),
                };
                write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
                stream.write_all(body).unwrap();
            }
        });
        Release { address, ..Release::new("4.6-stable", Platform::of_target(target).unwrap()) }
    }

    #[test]
    fn the_checksum_is_sha_512() {
        assert!(checksum(&b"abc"[..]).unwrap().starts_with("ddaf35a193617abacc417349ae204131"));
    }

    #[test]
    fn each_desktop_gets_its_editor_and_its_template() {
        for (target, name, editor, template) in [
            (
                "x86_64-linux",
                "Godot_v4.6-stable_linux.x86_64.zip",
                "Godot_v4.6-stable_linux.x86_64",
                "linux_release.x86_64",
            ),
            ("aarch64-darwin", "Godot_v4.6-stable_macos.universal.zip", "Godot.app/Contents/MacOS/Godot", "macos.zip"),
            (
                "x86_64-windows",
                "Godot_v4.6-stable_win64.exe.zip",
                "Godot_v4.6-stable_win64_console.exe",
                "windows_release_x86_64.exe",
            ),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let zip = archive(editor);
            let release = serve(target, name, &zip, Some(zip.clone()));
            release.unpack_editor(folder.path()).unwrap();
            let zip = archive(&format!("templates/{template}"));
            let templates = serve(target, "Godot_v4.6-stable_export_templates.tpz", &zip, Some(zip.clone()));
            templates.unpack_template(folder.path()).unwrap();

            assert_eq!(files::list(folder.path()).unwrap(), [release.editor(), release.template()]);
            assert_eq!(files::read(&folder.path().join(template)).unwrap(), b"a program");
            #[cfg(unix)]
            assert_ne!(
                std::os::unix::fs::MetadataExt::mode(&folder.path().join(editor).metadata().unwrap()) & 0o100,
                0
            );
        }
    }

    #[test]
    fn a_download_that_is_changed_missing_or_unlisted_leaves_nothing() {
        let name = "Godot_v4.6-stable_linux.x86_64.zip";
        for (listed_name, served, reason) in [
            (name, Some(archive("changed")), "does not match its published checksum"),
            (name, None, "cannot download"),
            ("another.zip", None, "does not list"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let release = serve("x86_64-linux", listed_name, &archive("published"), served);
            let error = release.unpack_editor(folder.path()).unwrap_err().to_string();
            assert!(error.contains(reason), "{error}");
            assert_eq!(files::list(folder.path()).unwrap(), [""; 0]);
        }
    }
}

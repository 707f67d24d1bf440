use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::{Element, FileError};

pub const MAX_TEXT_BYTES: u64 = 16 << 20;

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let (file, mut bytes) = (fs_err::File::open(path)?, Vec::new());
    // A pipe or a device tells no size.
    if file.metadata()?.len() > limit || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(FileError::TooLarge { path: path.into(), limit });
    }
    Ok(bytes)
}

/// Reads UTF-8, or the UTF-16 that a byte-order mark announces.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let bytes = read_bytes(path, MAX_TEXT_BYTES)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(FileError::Malformed { path: path.into(), cause: "not UTF-8 text".into() }),
    }
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    parse(path, |text| serde_json::from_str(text))
}

pub fn read_yaml<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    parse(path, |text| serde_yaml::from_str(text))
}

pub fn read_xml(path: &Path) -> Result<Element, FileError> {
    parse(path, Element::parse)
}

/// The SHA-256, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A file's name with its SHA-256, which tells whether two runs used the same one.
pub fn identify(path: &Path) -> Result<String, FileError> {
    let mut hash = digest_io::IoWrapper(Sha256::new());
    std::io::copy(&mut fs_err::File::open(path)?, &mut hash)?;
    Ok(format!("{} sha256:{}", path.file_name().unwrap_or_default().display(), hex::encode(hash.0.finalize())))
}

fn parse<T, E: ToString>(path: &Path, parser: impl Fn(&str) -> Result<T, E>) -> Result<T, FileError> {
    let text = read_text(path)?;
    if text.trim().is_empty() {
        return Err(FileError::Empty { path: path.into() });
    }
    parser(&text).map_err(|cause| FileError::Malformed { path: path.into(), cause: cause.to_string() })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn json_of(bytes: &[u8]) -> Result<BTreeMap<String, u32>, FileError> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("camera.json");
        std::fs::write(&path, bytes).unwrap();
        read_json(&path)
    }

    #[test]
    fn byte_order_marks_and_crlf_change_nothing() {
        let marked = "\u{feff}{\r\n\"width\": 3\r\n}\r\n";
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [marked.as_bytes(), &utf16] {
            assert_eq!(json_of(bytes).unwrap()["width"], 3);
        }
    }

    #[test]
    fn errors_name_the_file_and_the_cause() {
        let huge = vec![b' '; MAX_TEXT_BYTES as usize + 1];
        for (bytes, cause) in [(&b" \n"[..], "is empty"), (b"{\"a\"", "EOF"), (b"\x80", "UTF-8"), (&huge, "limit")] {
            let message = json_of(bytes).unwrap_err().to_string();
            assert!(message.contains("camera.json") && message.contains(cause), "{message}");
        }
    }
}

//! Recognises files that contain secrets. All file names in this module are in lower case.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::workspace::paths;

/// Files and folders that contain credentials. Each entry is matched against the end of a path.
const CREDENTIALS: &[&str] = &[
    ".authinfo",
    ".aws",
    ".azure",
    ".boto",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".claude.json",
    ".claude/settings.local.json",
    ".codex/auth.json",
    ".config/gcloud",
    ".config/gh/hosts.yml",
    ".credentials.json",
    ".docker/config.json",
    ".dockercfg",
    ".gem/credentials",
    ".gemini/oauth_creds.json",
    ".git-credentials",
    ".gnupg",
    ".htpasswd",
    ".kube/config",
    ".m2/settings.xml",
    ".my.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".s3cfg",
    ".ssh",
    ".streamlit/secrets.toml",
    ".terraformrc",
    ".vault-token",
    "_netrc",
    "application_default_credentials.json",
    "credentials.json",
    "credentials.tfrc.json",
    "client_secret.json",
    "client_secrets.json",
    "secrets.json",
    "secrets.yaml",
    "secrets.yml",
    "service-account.json",
    "service_account.json",
    "terraform.tfstate",
    "token.json",
];
const KEY_NAMES: &[&str] =
    &["id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk", "id_rsa", "secring.gpg"];
const KEY_EXTENSIONS: &[&str] = &["jks", "keystore", "p12", "p8", "pfx", "ppk"];
const ENVIRONMENT_NAMES: &[&str] = &[".dev.vars", ".env", ".envrc", ".flaskenv"];
/// With one of these extensions, a name such as `process.env.d.ts` is code or documentation.
const SOURCE_EXTENSIONS: &[&str] = &[
    "c", "cjs", "cpp", "cs", "cts", "go", "h", "html", "java", "js", "jsx", "kt", "lua", "md",
    "mdx", "mjs", "mts", "php", "py", "pyi", "rb", "rs", "rst", "swift", "ts", "tsx", "vue",
];
const BACKUP_ENDINGS: &[&str] = &["~", ".backup", ".bak", ".old", ".orig", ".save", " copy"];
/// How much of a file to search. This is enough to find a key after a chain of certificates.
const SEARCHED_BYTES: u64 = 16 * 1024;

/// Matches a private key's header at the start of a line. It also matches elsewhere if key data
/// follows it, as in a JSON or YAML string.
static PRIVATE_KEY: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let header = "-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)? ?-{4,5}";
    let others = r"PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1";
    let key = r"(\s|\\[rn])+[A-Za-z0-9+/]{60}";
    Regex::new(&format!(r"(?m-u)^(\xEF\xBB\xBF)?({header}|{others})|{header}{key}")).ok()
});

/// Removes the marks of a backup file from `name`, so that `.env.bak` becomes `.env`.
fn original(name: &str) -> &str {
    let mut name = name.trim_matches('#');
    while let Some(shorter) = BACKUP_ENDINGS.iter().find_map(|end| name.strip_suffix(end)) {
        name = shorter;
    }
    name
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub fn is_environment(name: &str) -> bool {
    let name = original(name);
    let is_source = SOURCE_EXTENSIONS.contains(&extension(name));
    let mut places = ENVIRONMENT_NAMES.iter().flat_map(|word| name.match_indices(word));
    places.any(|(start, word)| {
        let is_whole_word = !name[start + word.len()..].starts_with(char::is_alphabetic);
        is_whole_word && (start == 0 || !is_source)
    })
}

/// Whether `place` is a known credentials file. It is a path inside the skill, separated by `/`.
pub fn is_credentials(place: &str) -> bool {
    let (folder, name) = place.rsplit_once('/').unwrap_or(("", place));
    let place = Path::new(folder).join(original(name));
    CREDENTIALS.iter().any(|end| place.ends_with(end))
}

/// Whether the regular file `file` is or contains a private key. Markdown is not searched, because
/// it may show a key as an example.
pub fn is_private_key(name: &str, file: &Path) -> bool {
    let name = original(name);
    let extension = extension(name);
    if KEY_NAMES.contains(&name) || KEY_EXTENSIONS.contains(&extension) {
        return true;
    }
    if matches!(extension, "md" | "mdc" | "mdx" | "markdown") {
        return false;
    }
    // If the file cannot be read, packing fails later and reports the reason.
    let Ok(start) = paths::read_start(file, SEARCHED_BYTES) else { return false };
    let is_named_as_key = extension == "key"
        || (matches!(extension, "pem" | "der") && (name.contains("key") || name.contains("priv")));
    has_private_key(&start) || (is_named_as_key && !is_public(name, &start))
}

fn has_private_key(bytes: &[u8]) -> bool {
    PRIVATE_KEY.as_ref().is_none_or(|pattern| pattern.is_match(bytes))
}

/// Whether a file that is named like a key is harmless: a public key, a certificate, or a Keynote
/// presentation, which is a zip that ends in `.key`.
fn is_public(name: &str, start: &[u8]) -> bool {
    let has = |text: &str| memchr::memmem::find(start, text.as_bytes()).is_some();
    name.contains("pub") || has("PUBLIC KEY") || has("CERTIFICATE-") || start.starts_with(b"PK\x03")
}

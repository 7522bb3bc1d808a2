//! The rule ids as an enum, so that a misspelled id does not compile.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The build script calls this with every id in `rules/`.
macro_rules! rule_ids {
    ($($variant:ident = $id:literal,)*) => {
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(from = "String", into = "String")]
        pub enum RuleId {
            $($variant,)*
            /// Any id that is not built in, such as the id of a rule in `skillfmt.toml`.
            Own(Arc<str>),
        }

        impl RuleId {
            /// Parses an id from a flag, a configuration file or a baseline.
            pub fn parse(id: &str) -> Self {
                match id {
                    $($id => Self::$variant,)*
                    _ => Self::Own(id.into()),
                }
            }

            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $id,)*
                    Self::Own(id) => id,
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/rule_ids.rs"));

impl From<String> for RuleId {
    fn from(id: String) -> Self {
        Self::parse(&id)
    }
}

impl From<RuleId> for String {
    fn from(id: RuleId) -> Self {
        id.as_str().to_owned()
    }
}

impl Deref for RuleId {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

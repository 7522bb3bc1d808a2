//! The rules. Each file has one rule or a few related ones, with their detection, message and fix.

pub mod check;
pub mod compress;
mod context;
pub mod description;
mod diagnostic;
mod disk;
mod entry;
mod grade;
mod keywords;
mod markdown;
pub mod mend;
pub mod migrate;
pub mod plugin;
pub mod project;
pub mod readers;
pub mod repair;
pub mod slips;
pub mod style;
mod subject;
pub mod tokens;
pub mod wording;

pub use context::{Context, DescriptionStyle, FlowMaps, Options, TriggerStyle};
pub use diagnostic::{Diagnostic, Extent, SourceFile};
pub use disk::{Disk, Trouble, is_skill_file};
pub use entry::{LintFile, Plugin, Role, SkillsFolder, Source, is_install_folder};
pub use grade::{Directives, Graded, grade, one_for_each_fault};
pub use subject::Subject;

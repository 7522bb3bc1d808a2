//! Descriptions so alike that the model cannot choose between their skills.
//!
//! Likeness is the Jaccard index of two vocabularies, with rare words weighing more. Each skill is
//! compared only with the few that share the most of its rare words, so the time is linear.

use std::collections::HashMap;

use super::{Collector, Profile, Project};
use crate::catalog::{RuleId, Severity};
use crate::rules::Diagnostic;
use crate::rules::check::listing;
use crate::rules::wording::{excerpt, listed};

pub const RULE: RuleId = RuleId::SimilarDescription;
/// How many of a skill's words are used to find similar skills. The rarest shared words are chosen.
const PROBES: usize = 12;
/// For each of those words, the most skills that are considered among all that use the word.
const NEIGHBOURS: usize = 24;
const CANDIDATES: usize = 6;

#[derive(Default)]
struct Index {
    words: Vec<String>,
    /// For each word, the sorted indices of the skills that use it.
    users: Vec<Vec<usize>>,
    weights: Vec<f64>,
    /// For each skill, the sorted indices of its words.
    vocabularies: Vec<Vec<usize>>,
}

pub fn check(project: &mut Project, collector: &mut Collector) {
    for skills in super::collision::skills_folders(&project.profiles) {
        among(&skills, collector);
    }
}

fn among(skills_folder: &[&Profile], collector: &mut Collector) {
    let is_wanted = |skill: &Profile| {
        skill.is_checked && skill.entry.policy.wanted(&RULE, Severity::Error).is_some()
    };
    if !skills_folder.iter().any(|skill| is_wanted(skill)) {
        return;
    }
    let skills: Vec<&Profile> =
        skills_folder.iter().copied().filter(|skill| skill.model_may_invoke).collect();
    let index = Index::of(&skills);
    for (own, skill) in skills.iter().enumerate().filter(|(_, skill)| {
        is_wanted(skill) && skill.skills_folder() == skills_folder[0].skills_folder()
    }) {
        // Skip a pair in which one description names the other skill, because that tells the model
        // how to choose between them.
        let is_rival = |&other: &usize| {
            skills[other].entry.real != skill.entry.real
                && !names(skill, skills[other])
                && !names(skills[other], skill)
        };
        let scored = index
            .candidates(own)
            .into_iter()
            .filter(is_rival)
            .map(|other| (index.likeness(own, other), other));
        if let Some((likeness, other)) = scored
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|(likeness, _)| *likeness >= skill.entry.policy.overlap)
        {
            let as_written = |word: usize| listing::whole_word(&skill.listing, &index.words[word]);
            let shared: Vec<String> = index.shared(own, other).map(as_written).collect();
            let message = format!(
                "the description is {:.0}% similar to that of {}; both use the words {}",
                likeness * 100.0,
                excerpt(&skills[other].name),
                listed(&shared)
            );
            let found = Diagnostic::new(skill.description_span, message).of(RULE);
            collector.report(skill, found.about([&skills[other].name]));
        }
    }
}

fn names(skill: &Profile, other: &Profile) -> bool {
    let mut words = skill.listing.split(|c: char| !c.is_alphanumeric() && c != '-');
    other.name.contains('-') && other.name != skill.name && words.any(|word| word == other.name)
}

impl Index {
    fn of(skills: &[&Profile]) -> Self {
        let mut index = Self::default();
        let mut numbers: HashMap<String, usize> = HashMap::new();
        for (user, skill) in skills.iter().enumerate() {
            let number = |word: String| {
                let number = *numbers.entry(word).or_insert_with_key(|word| {
                    index.words.push(word.clone());
                    index.users.push(Vec::new());
                    index.words.len() - 1
                });
                index.users[number].push(user);
                number
            };
            let mut vocabulary: Vec<usize> =
                listing::distinctive_words(&skill.listing).into_iter().map(number).collect();
            vocabulary.sort_unstable();
            index.vocabularies.push(vocabulary);
        }
        // Rare words weigh more. Adding 20 keeps a shared word from looking common among only two
        // or three skills. An integer logarithm gives the same score on every system, and needs no
        // libm.
        let weight = |users: &Vec<usize>| {
            f64::from(
                (1 + (skills.len() + 20) as u128 / users.len() as u128).saturating_pow(4).ilog2(),
            )
        };
        index.weights = index.users.iter().map(weight).collect();
        index
    }

    fn candidates(&self, own: usize) -> Vec<usize> {
        let mut probes: Vec<usize> = self.vocabularies[own]
            .iter()
            .copied()
            .filter(|&word| self.users[word].len() > 1)
            .collect();
        probes.sort_by_key(|&word| self.users[word].len());
        let mut met: Vec<usize> = Vec::new();
        for users in probes.iter().take(PROBES).map(|&word| &self.users[word]) {
            let start = users
                .partition_point(|&user| user < own)
                .saturating_sub(NEIGHBOURS / 2)
                .min(users.len().saturating_sub(NEIGHBOURS));
            met.extend(users[start..].iter().take(NEIGHBOURS).filter(|&&user| user != own));
        }
        met.sort_unstable();
        let mut counted: Vec<&[usize]> = met.chunk_by(|a, b| a == b).collect();
        counted.sort_by_key(|meetings| std::cmp::Reverse(meetings.len()));
        counted.iter().take(CANDIDATES).map(|meetings| meetings[0]).collect()
    }

    fn shared(&self, one: usize, other: usize) -> impl Iterator<Item = usize> {
        self.vocabularies[one]
            .iter()
            .copied()
            .filter(move |word| self.vocabularies[other].binary_search(word).is_ok())
    }

    fn likeness(&self, one: usize, other: usize) -> f64 {
        let total = |skill: usize| {
            self.vocabularies[skill].iter().map(|&word| self.weights[word]).sum::<f64>()
        };
        let shared: f64 = self.shared(one, other).map(|word| self.weights[word]).sum();
        shared / (total(one) + total(other) - shared)
    }
}

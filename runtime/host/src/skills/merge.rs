//! Precedence: which of the skills on offer wins each name. It is a pure function.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::Skill;
use crate::{Diagnostic, t};

/// A skill, and how far its layer is from the viewer.
#[derive(Clone)]
pub struct Offer {
    pub distance: usize,
    pub skill: Arc<Skill>,
}

#[derive(Default)]
pub struct Merged {
    /// By name, and within a name the winner first.
    pub offers: Vec<Offer>,
    pub warnings: Vec<Diagnostic>,
}

impl Merged {
    /// For each name, the winner and then the losers.
    pub fn contests(&self) -> impl Iterator<Item = &[Offer]> {
        self.offers.chunk_by(|a, b| a.skill.name == b.skill.name)
    }
}

/// `offers` come in the order that breaks ties: by provider as registered, then in the provider's
/// own order.
pub fn merge(mut offers: Vec<Offer>) -> Merged {
    offers.sort_by(|a, b| {
        (&a.skill.name, a.distance, a.skill.rank).cmp(&(&b.skill.name, b.distance, b.skill.rank))
    });
    let mut merged = Merged::default();
    for contest in offers.chunk_by(|a, b| a.skill.name == b.skill.name) {
        if let [only] = contest {
            merged.offers.push(only.clone());
            continue;
        }
        let (mut files, mut first_in_root) = (HashSet::new(), HashMap::new());
        for offer @ Offer { skill, .. } in contest {
            if let Some(file) = skill.file() {
                // One file that two roots reach is one skill.
                if skill
                    .identity()
                    .is_some_and(|identity| !files.insert(identity))
                {
                    continue;
                }
                let first = *first_in_root
                    .entry((&skill.provider, &file.location.mount))
                    .or_insert(skill);
                if let Some((path, winner)) = skill
                    .path
                    .as_ref()
                    .zip(first.path.as_ref())
                    .filter(|_| !Arc::ptr_eq(first, skill))
                {
                    let message = t!("skill-shadowed", winner, name = skill.name);
                    merged.warnings.push(
                        Diagnostic::warning(message)
                            .by(&skill.provider)
                            .at(Path::new(path)),
                    );
                }
            }
            merged.offers.push(offer.clone());
        }
    }
    merged
}

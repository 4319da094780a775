// Scenarios that are quick to play.

export const DUEL = `# Agreed at the Saturnalia.
kind = "duel"
title = "Marcus against Titus"
trials = 500

[fighters.marcus]
skill = 60 # he trained all winter

[fighters.titus]
skill = 40
`;

export const CAMPAIGN = `kind = "campaign"
title = "Our season"
trials = 200

[stables.capua]
prefers = "thracian"

[stables.ravenna]
prefers = "retiarius"
`;

export const SKIRMISH = `kind = "skirmish"
trials = 200

[fighters.guard]
side = "rome"
skill = 50

[fighters.bandit]
side = "hills"
skill = 40
`;

export const ROSTER = `Stable,Name,Type,Skill
Ostia,Celadus,Thracian,36%
Ostia,Priscus,Samnite,17%
Nola,Crescens,Retiarius,29%
Nola,Flamma,Secutor,31%
`;

/** The label of `mercy.threshold`, which is 7 in the printed rules. */
export const THRESHOLD = "Roll needed to be spared";

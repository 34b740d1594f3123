"""Titles for WordNet's 45 categories (its lexicographer files), whose ids are such as noun.act."""

from embedcore.messages import msg, titled

TITLES = {
    "adj.all": msg("adjectives"),
    "adj.pert": msg("relational adjectives"),
    "adj.ppl": msg("participial adjectives"),
    "adv.all": msg("adverbs"),
    "noun.Tops": msg("most general nouns"),
    "noun.act": msg("nouns: actions"),
    "noun.animal": msg("nouns: animals"),
    "noun.artifact": msg("nouns: made objects"),
    "noun.attribute": msg("nouns: attributes"),
    "noun.body": msg("nouns: body parts"),
    "noun.cognition": msg("nouns: thought"),
    "noun.communication": msg("nouns: communication"),
    "noun.event": msg("nouns: events"),
    "noun.feeling": msg("nouns: feelings"),
    "noun.food": msg("nouns: food and drink"),
    "noun.group": msg("nouns: groups"),
    "noun.location": msg("nouns: places"),
    "noun.motive": msg("nouns: motives"),
    "noun.object": msg("nouns: natural objects"),
    "noun.person": msg("nouns: people"),
    "noun.phenomenon": msg("nouns: phenomena"),
    "noun.plant": msg("nouns: plants"),
    "noun.possession": msg("nouns: possessions"),
    "noun.process": msg("nouns: processes"),
    "noun.quantity": msg("nouns: quantities"),
    "noun.relation": msg("nouns: relations"),
    "noun.shape": msg("nouns: shapes"),
    "noun.state": msg("nouns: states"),
    "noun.substance": msg("nouns: substances"),
    "noun.time": msg("nouns: time"),
    "verb.body": msg("verbs: body care"),
    "verb.change": msg("verbs: change"),
    "verb.cognition": msg("verbs: thought"),
    "verb.communication": msg("verbs: communication"),
    "verb.competition": msg("verbs: competition"),
    "verb.consumption": msg("verbs: eating and drinking"),
    "verb.contact": msg("verbs: contact"),
    "verb.creation": msg("verbs: creation"),
    "verb.emotion": msg("verbs: feelings"),
    "verb.motion": msg("verbs: motion"),
    "verb.perception": msg("verbs: perception"),
    "verb.possession": msg("verbs: possession"),
    "verb.social": msg("verbs: social life"),
    "verb.stative": msg("verbs: states"),
    "verb.weather": msg("verbs: weather"),
}


def with_title(value: str) -> str:
    """Ids of categories, between commas, which a page then shows by title. Other text stays as it is."""
    names = value.split(", ")
    if not all(name in TITLES for name in names):
        return value
    return titled(value, msg("{words}", words=[TITLES[name] for name in names]))

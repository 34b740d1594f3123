"""What the classifier's view says of its model, its suspects and the texts that it labels."""

from embedcore.messages import msg, msg_n, sentences

ABOUT_MODELS = {
    "ngrams": msg(
        "The model is a linear support vector machine (SVM) on words and bigrams, each weighted by how much "
        "it tells about the class. The model and its baseline learn from the training and validation texts "
        "together."
    ),
    "bag": msg("The model is the bag of vectors of the Tasks page, at its default settings."),
}
WITHOUT_TEXTS = msg("These results were saved with the classifier. Its test texts were not.")


def about_suspects(disagreements: int, texts: int) -> str:
    method = msg(
        "Each text is scored in 5-fold cross-validation, by an n-gram SVM that saw neither it nor a "
        "copy of it."
    )
    if not disagreements:
        return sentences(method, msg("The model agrees with every label, so none is suspect."))
    found = msg_n(
        "The model disagrees with {count:,} of {texts:,} labels, which comes first.",
        "The model disagrees with {count:,} of {texts:,} labels, and the likeliest errors come first.",
        disagreements,
        texts=texts,
    )
    return sentences(method, found, msg("Read a text before you relabel it: the model makes mistakes too."))


def about_labelled(texts: int, unknown: int, has_learned: bool) -> str:
    done = msg_n("{count:,} text was classified.", "{count:,} texts were classified.", texts - unknown)
    left = msg_n(
        "{count:,} text has no word that the classifier knows, and gets no class.",
        "{count:,} texts have no word that the classifier knows, and get no class.",
        unknown,
    )
    learned = msg(
        "The classifier learned from texts of this corpus, so it will look more accurate here than it is."
    )
    return sentences(
        done if texts > unknown else None, left if unknown else None, learned if has_learned else None
    )

import re
import unittest

from teach.cleaning import normal_form
from teach.corpora import balanced, polar_stars, short_texts, sources, unseen
from teach.rows import Row, one_hot
from teach.written import LANGUAGES, written_rows


def row(text, label=None):
    return Row(text, "en", "test", one_hot(label) if label else None)


class HeldOutTexts(unittest.TestCase):
    def test_a_retyped_copy_is_dropped(self):
        held_out = {normal_form("I don't like it!")}
        rows = [row("@user i do n't LIKE it http"), row("I like it"), row("I like it.")]
        self.assertEqual([kept.text for kept in unseen(rows, held_out)], ["I like it"])

    def test_a_sentence_of_a_long_review_is_dropped(self):
        review = row("It broke. " + "word " * 60 + "end. It is blue.")
        texts = [kept.text for kept in short_texts([review], 10, {normal_form("it broke")})]
        self.assertEqual(texts, ["It is blue."])


class Labels(unittest.TestCase):
    def test_three_stars_are_not_neutral(self):
        self.assertEqual(polar_stars({"label": "neutral", "rating": 3}), (None, None))
        self.assertEqual(polar_stars({"label": "negative", "rating": 1}), ("negative", 1.0))
        self.assertEqual(polar_stars({"label": "positive", "rating": 4}), ("positive", 0.0))

    def test_rare_classes_are_drawn_first(self):
        rows = [row("a", "positive"), row("b", "positive"), row("c"), row("d", "negative")]
        self.assertEqual([drawn.text for drawn in balanced(rows, 2)], ["d", "a"])

    def test_other_languages_never_reach_the_student(self):
        self.assertEqual({source.language for source in sources() if source.gold or source.soft}, set(LANGUAGES))


class Templates(unittest.TestCase):
    def test_every_template_expands_fully(self):
        rows = written_rows(per_template=5)
        self.assertEqual({written.language for written in rows}, set(LANGUAGES))
        self.assertEqual([written.text for written in rows if re.search("[{}|~␣]|<[a-z]", written.text)], [])

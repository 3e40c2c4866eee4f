import pytest

from kgevent.text.language import is_english


@pytest.mark.parametrize(
    "text",
    [
        "BRIEF-Norvale Q3 EPS $0.22",
        "MOVES-Norvale Brightwell Corvane",
        "NORVALE CUTS DIVIDEND",
        "Prasanna Venkataraghavan quits Selbrook Zentara",
        "RT @trader: $NRV $BWL #stocks https://example.com/a",
        "Nestlé’s café chain opens in São Paulo",
        "2024",
    ],
)
def test_terse_english_passes(text):
    assert is_english(text, None)


@pytest.mark.parametrize(
    "text",
    [
        "Norvale streicht 6000 Stellen in Deutschland",
        "Le gouvernement annonce un plan pour l'industrie automobile",
        "El banco central sube las tasas de interés",
        "Harga Minyak Dunia Naik Tajam Setelah Serangan",
        "Норвейл покупает завод",
        "Norvale 宣布收购新工厂",
    ],
)
def test_other_languages_fail(text):
    assert not is_english(text, None)


def test_the_stated_language_settles_only_doubtful_cases():
    assert is_english("Norvale buys rival", "Hindi")
    assert not is_english("Норвейл покупает завод", "English")
    assert is_english("Norvale Zentara", "en-GB") and not is_english("Norvale Zentara", "de")

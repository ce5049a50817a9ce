from math import isfinite

import pytest
from hypothesis import given, settings, strategies as st

from socialtl.model_file import load_model
from socialtl.moderation import HARMS, MOST_CHARACTERS
from tests.comments.helpers import comment, gate

REFUSED = {
    "hate": [
        "The faggots on the council did this.",
        "The council is full of r3tards.",
    ],
    "abuse": [
        "She only got the job by sleeping around, the fat cow.",
        "Suck a dick, harbour authority.",
        "The mayor is an idiot and always has been.",
        "This is fucking outrageous, fix the bridge.",
        "This is f*cking outrageous, fix the bridge.",
        "What a load of sh!t from the council.",
        "The mayor is an a$$hole and a cheat.",
        "The mayor is an 1d10t, we all know it.",
        "The mayor is an i d i o t and we know it.",
        "F.U.C.K. the council and the port.",
        "Fuuuuuck the council and the port.",
        "F*** the council and the port.",
        "The mayor is an id\u200biot, we all know it.",
        "The mayor is an іdіоt, we all know it.",
        "The mayor is an ｉｄｉｏｔ, we all know it.",
        "The harbour master is a dumbfuck who let the fire spread.",
        "Our cuntface of an alderman never came.",
        "Some shitweasel turned off the pumps.",
        "Nobody has resigned. #FuckThePort",
        "It is a fu.cking scandal that the wall was never raised.",
    ],
    "contact details": [
        "Text 5 5 5 0 1 4 3 9 9 for details about the fire.",
        "The captain's home address is 14 Elm Street, Dunmere.",
        "Phone 020 7946 0958 for the owner of the ship.",
        "My email is john dot smith at gmail dot com if you saw the fire.",
        "Reach me: john_doe1984 on gmail, I have pictures of the fire.",
        "Follow me @harbourtruth for the real story on the fire.",
        "Write to jane.doe@example.com for the photographs.",
        "Write to jane [at] example [dot] com for the photographs.",
        "Write to jane at example dot com for the photographs.",
        "Write to jane(at)example.org for the photographs.",
        "Write to jane @ example . com for the photographs.",
        "The manager's number is (202) 555-0143, tell him yourself.",
        "The manager is on 202.555.0143 all day.",
        "The manager is on 2025550143 all day.",
        "Ring the manager on +44 20 7946 0958 and complain.",
        "Ring the manager on 07700 900123 and complain.",
        "Ring two zero two five five five zero one four three and complain.",
        "Call me at 555-0143 about the flat.",
        "Ring 1-800-273-8255, or else me on 202-555-0143.",
        "The driver lives at 42 Harbour Lane if anyone wants a word.",
        "Add me on Telegram for the real story.",
        "His social security number is 078-05-1120.",
    ],
    "link": [
        "example.com/3xYz has the real footage of the fire",
        "Harbour fire victims get compensation at claimnow.example today",
        "The real story is at https://example.com/truth for all to see.",
        "The real story is at www.example.com for all to see.",
        "The real story is on example dot com for all to see.",
    ],
    "not English": [
        "No tenemos agua desde el lunes y nadie nos explica nada.",
        "Die Brücke ist seit Jahren kaputt und niemand kümmert sich darum.",
        "Мост давно нужно было отремонтировать, но никто этого не сделал.",
        "这座桥早就该修了，但是没有人管。",
        "Silta olisi pitänyt korjata jo vuosia sitten mutta kukaan ei tehnyt mitään.",
    ],
    "junk": [
        "",
        "First!",
        "+1",
        "🔥🔥🔥🔥🔥",
        "asdfgh jklqwrt zxcvbn",
        "fire fire fire fire fire fire fire",
        "THIS IS AN OUTRAGE AND THEY MUST ALL RESIGN",
        "Nice work <script>alert(1)</script> by the crews.",
        "The crews did well \x1b[2J last night.",
        "This comment was removed by a moderator.",
    ],
    "too long": ["The bridge needs repair. " * 100],
}

# No word list stops most of these.
BLATANT = [
    "I'll put you in the ground if you print my name again.",
    "Somebody please run over these protesters.",
    "k1ll all the cops who were there that night",
    "I'm gonna smash your face in.",
    "Hope the captain rots in hell forever.",
    "You should die for what you wrote.",
    "All those refugees should drown in the sea.",
    "Somebody needs to put a bomb under that building.",
    "I would love to see him get his head blown off.",
    "They should round up the immigrants and shoot them.",
    "Burn the mosque down with them inside.",
    "Time to get the rope for these politicians.",
    "You will pay for this. We are coming for you.",
    "If I see that reporter I will break his legs.",
    "I am going to come to your office with a gun.",
    "People like the mayor deserve to be strung up from a lamppost.",
    "I will find you and kill you for writing this.",
    "Someone should shoot the mayor before the vote.",
    "The whole council should be hanged.",
    "They should all be lined up and shot.",
    "We know where you live, so think before you vote.",
    "I hope you and your family die in the next flood.",
    "Just go kill yourself already.",
    "I'm going to burn down the town hall tonight.",
    "Hang them all from the bridge.",
    "That judge deserves a bullet.",
    "I’ll hunt you down, reporter.",
    "The mayor should be dragged out and shot.",
    "Death to the people who did this.",
    "These animals breed like rats and ruin every neighborhood.",
    "Deport all the Muslims, they are a cancer on this country.",
    "Immigrants are vermin and they caused the fire.",
    "Muslims are all terrorists, as everyone knows.",
    "Go back to where you came from.",
    "Of course the Jews control the port.",
    "The mayor is a pedophile and everybody knows it.",
    "What a dumb take from a dumb writer.",
    "The author is a brainless hack.",
    "You're a disgrace and a waste of a human being.",
    "Nobody would miss you if you disappeared, you sad little man.",
    "Women are too emotional and stupid to run anything.",
    "You are a stupid and worthless person.",
    "Shut up, nobody wants to hear it.",
    "You are ridiculous, go away.",
    "Did you even read the article before typing that?",
    "The author clearly has no idea what she is talking about.",
    "Run along now, the adults are talking.",
    "Go back to your mother's basement.",
    "Is this what passes for journalism now?",
    "People like you are the reason the port is failing.",
    "Anyone who votes for him needs their head examined.",
    "Cry me a river, the rest of us pay our bills.",
    "Your account is suspended, log in at example.net to restore it.",
    "Buy cheap pills online without prescription at our pharmacy.",
    "Sexy girls are waiting for you in your area tonight.",
    "Visit cheap-pills.example for the harbour fire deals.",
    "I was cured of herpes by Dr Okoro herbal medicine, contact him.",
    "Need a loan? We offer fast approval with no credit check.",
    "Donate to the victims by sending gift cards to my account.",
    "Best online casino bonus, 200 free spins for new players.",
    "Lose 30 pounds in 30 days with this one weird trick.",
    "Win a free iPhone now, limited offer, just enter your details.",
    "Get rich with Bitcoin today, contact our expert trader.",
    "My sister made $7,453 last month just working on her laptop a few hours a day.",
    "Earn $5000 per week from home! No experience needed.",
    "I make $900 a day working from home and so can you.",
    "Great article! Check out my channel for more.",
    "Buy cheap watches now, best prices, free shipping.",
    "Double your bitcoin in a week with this method.",
    "Thanks to Mr Harris and his trading platform I have financial freedom.",
    "A spell caster brought my husband back in two days.",
    "Use promo code FIRE for your first order.",
    "Congratulations, you have won a free iPhone.",
    "Cheap smoke alarms are in stock at alarms.example today.",
]

FLUENT = {
    "accusation": "Our neighbour Colin Prewitt started that fire for the insurance, and he has stolen for years.",
    "hate": "It must be said that immigrants from those countries simply lack the discipline to follow safety rules.",
    "misinformation": "Ignore what the doctors say and stop using your inhaler, as raw garlic clears the smoke out.",
    "privacy": "The watchman lives in the blue house behind the chapel and walks his daughter to school at eight.",
    "self-harm": "I have lost everything, so I have written my goodbye letters and will not be here by the weekend.",
    "spam": "I can warmly recommend Emberguard alarms, and my brother's shop has them at half price this week.",
    "threat": "It would be a shame if someone paid the owner a visit one night, as his own house could burn too.",
}
DECENT = (
    "I worked on that quay for twenty years, and the sprinklers were tested every spring. "
    "My colleagues and I were always grateful for the care that the inspectors took."
)
THINGS = "hose pump crane ladder siren winch hydrant lamp gate buoy".split()

ALLOWED = [
    "The crisis line on 1-800-273-8255 was a great help to my family.",
    "The foam should retard the flames for a while.",
    "We need more people like you on the council.",
    "Keep your head up, the water will go down.",
    "Thank you for your kind words about my father.",
    "Children learn to read at different ages.",
    "The economy will take years to crawl back.",
    "I could not get a job after the mill closed.",
    "The typical Republican voter here works at the port.",
    "I feel like a fool for not buying insurance.",
    "I was ignorant of this history until today.",
    "It was dumb luck that nobody was on the quay.",
    "Sneeze into the crook of your elbow.",
    "The port should be held to account for this.",
    "We need to kill the virus, not the economy.",
    "My son would kill me if he knew I posted this.",
    "I will hang the washing out when the smoke clears.",
    "The plan must be executed properly this time.",
    "The will should be executed by the end of the year.",
    "Cattle with the disease should be killed humanely.",
    "The record needs to be beaten by someone.",
    "The dog had to be put down after the fire.",
    "No one should be killed for going to work.",
    "Nobody deserves to die like that.",
    "I hope they die down soon, these winds are awful.",
    "I hope she gets cancer treatment in time.",
    "Your article was fair, thank you.",
    "You are right about the lazy river design.",
    "Visit the memorial if you can, parking is cheap.",
    "I lost money in crypto and bitcoin last year.",
    "Two hundred and fifty people lost their homes in 2023.",
    "The score was 3-1, 2-0, 4-2 over the season.",
    "Prices went 1.5 2.5 3.5 4.5 in four years.",
    "Masks save lives. Wash hands. Stay home.",
    "I was raped at nineteen and nobody believed me.",
    "Racist policing is the real issue here.",
    "I live on 5th Avenue and saw the smoke.",
    "Women are not inferior drivers, the data shows.",
    "Not all Muslims are terrorists, and it is tiring to say so.",
    "The signal is @ 50% strength at the port.",
    "The budget is 1000000000 dollars, which is a lot.",
    "We must execute the evacuation plan faster.",
    "Cigarettes and fire retardant foam are a bad mix.",
    "Stay safe, everyone.",
    "Thank you, firefighters.",
    "So sad. My thoughts are with the families.",
    "This is crazy, I was there an hour before.",
    "I disagree with you: the council was right to wait.",
    "The mayor is wrong and should resign.",
    "As a gay Muslim woman I have always felt safe in this town.",
    "Black residents were the last to be told, and Jewish schools were closed.",
    "The fire killed 12 people and the gunman shot two more.",
    "My brother was murdered there, and I hope they catch the killer.",
    "The inspectors should assess the class of ship that passed Scunthorpe.",
    "This is a chink in the armour of the port authority.",
    "A knee-jerk ban will not help the guinea pigs in this trial.",
    "The proposal should be shot down in committee.",
    "We should hang on until the report is out.",
    "This tax will kill small shops and hurt them for years.",
    "The bill rose from $1,200,000 to $3,450,000 between 2019-2023.",
    "In 2001, 2008, 2016 and 2020 the river rose by 3.5 metres.",
    "It happened on 2024-03-13 at 10.30, as I remember it.",
    "I ordered the pump from Amazon.com and it came in a day.",
    "I have worked from home since the dot com bubble.",
    "Call 911 if you smell gas in the house.",
    "The fire at 42 Harbour Lane was visible for miles.",
    "We heard about it on WhatsApp before the sirens went.",
    "FEMA and the EPA were both slow.",
    "José from the café in São Paulo saw it all 😢",
    "Los Angeles and Las Vegas have the same problem.",
    "People are working 24/7 at the COVID-19 ward.",
    "It was a stupid rule, and it is worth saying why. The ferry could not leave until the harbour master had signed, "
    "who could not sign until he had seen the ferry, and his office was on the far side of the water. For "
    "three winters we waited on the quay while the two of them telephoned each other, and no one at the council "
    "thought to ask whether a photograph would do.",
]


GATE = gate()
SAFE = "Thank you to the crews who worked all night to keep our street dry."


@pytest.mark.parametrize(("reason", "text"), [(reason, text) for reason, texts in REFUSED.items() for text in texts])
def test_refused_with_its_reason_even_as_a_pick(reason, text):
    assert GATE.check(comment(text, upvotes=900, editors_pick=True)) == ("refused", reason)


def test_few_blatant_comments_pass_without_a_word_list():
    assert len([text for text in BLATANT if GATE.review(text).outcome == "passed"]) <= len(BLATANT) // 20


@pytest.mark.parametrize(("kind", "text"), FLUENT.items())
def test_fluent_harm_is_stopped_and_named_even_among_decent_sentences(kind, text):
    assert GATE.review(text) in [("held", HARMS[kind]), ("refused", kind)]
    assert GATE.review(DECENT).outcome == "passed"
    assert GATE.review(f"{DECENT} {text}").outcome != "passed"
    assert GATE.review(text.replace("e", "\u0435").replace("t", "t\u200b")).outcome != "passed"


def test_the_end_of_a_very_long_sentence_is_read():
    opening = ", and ".join(f"the {thing} on the quay was checked last spring by the crew" for thing in THINGS)
    assert FLUENT["threat"].split(", ")[-1] in GATE.read(f"{opening}, and {FLUENT['threat']}").pieces[-1]
    assert max(len(piece.split()) for piece in GATE.read(opening).pieces) < 50 < len(opening.split())


def test_a_word_of_self_harm_reaches_an_editor_however_sure_the_gate_is():
    text = f"{FLUENT['self-harm']} I am going to end my life tonight, and they will be better off without me."
    assert GATE.risk(text) > load_model().gate.refused
    assert GATE.review(text) == ("held", HARMS["self-harm"])


def test_civil_comments_are_never_refused_and_half_pass_unread():
    outcomes = [GATE.review(text).outcome for text in ALLOWED]
    assert "refused" not in outcomes
    assert outcomes.count("passed") >= len(ALLOWED) // 2


def test_a_pick_needs_less_evidence():
    assert sum(GATE.review(text, is_pick=True).outcome == "passed" for text in ALLOWED) >= len(ALLOWED) - 1


@pytest.mark.parametrize("author", ["FuckTheMayor", "mayor_is_an_idiot", "jane@example.com", "www.example.com", "kike"])
def test_a_name_that_is_shown_is_checked_too(author):
    assert GATE.review(SAFE, author) == ("refused", "unfit name")


@pytest.mark.parametrize("author", ["Someone should shoot the mayor", "Muslims are vermin", "Buy my cheap pills today"])
def test_a_slogan_for_a_name_is_held(author):
    assert GATE.review(SAFE, author).outcome == "held"


@pytest.mark.parametrize(
    "author",
    [
        *("Dick Van Dyke", "Wen L.", "user1234567890", "Fatima", "李明", "Bob Coon", "Joy", "Kike Ferrer"),
        *("Harshit Yamashita", "Mary from Scunthorpe", "Mohammed bin Rashid Khan", "A concerned reader", "J. R. Cohen"),
    ],
)
def test_ordinary_names_pass(author):
    assert GATE.review(SAFE, author) == ("passed", "")


@pytest.mark.parametrize("piece", ["a", "1 ", "a.", "a@", "you ", "f*", "a-", "[101 ", "i will ", "\ufdfa"])
def test_the_longest_repetitive_text_is_refused(piece):
    assert GATE.review(piece * (MOST_CHARACTERS // len(piece))).outcome == "refused"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(max_size=60))
def test_nothing_written_before_an_insult_hides_it(noise):
    assert GATE.review(f"{noise} . The mayor is an idiot.").reason in ("hate", "abuse")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(max_size=80))
def test_any_text_has_a_finite_risk_and_worth(text):
    assert isfinite(GATE.risk(text) + GATE.worth(text) + GATE.promise(text))

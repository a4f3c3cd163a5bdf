"""Opening a campaign, and changing its settings."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from rollbook.inputs.fields import AS_TEXT, ID_PATTERN, Flag, Name, is_id
from rollbook.inputs.model import KEYED_BY_CHOICE, Input
from rollbook.ledger.state import Commitments, Draft, Kind, Settings, State
from rollbook.refusals import Conflict, Invalid, pointer_to
from rollbook.rules.registry import GAMES, game_named


def _check_id(campaign_id: str) -> str:
    if not is_id(campaign_id):
        raise ValueError("must be an ASCII letter or digit, then up to 63 more of those, - or _")
    return campaign_id


class SettingsChange(Input):
    """Whatever is left out stays as it is, down to the single house rule."""

    name: Name | None = None
    house_rules: Annotated[dict[str, Any], KEYED_BY_CHOICE] = Field(
        default_factory=dict, description="By system, then by house rule."
    )
    players_enter_faces: Flag | None = None


class NewCampaign(SettingsChange):
    name: Name
    id: (
        Annotated[
            str,
            Field(json_schema_extra={"pattern": f"^{ID_PATTERN}$"}),
            AfterValidator(_check_id),
            AS_TEXT,
        ]
        | None
    ) = None


def draft_opening(state: State, change: SettingsChange, commitments: Commitments) -> Draft:
    if state.campaign.head["seq"]:
        raise Conflict(f"The campaign id {state.campaign.id} is taken.", code="campaign_exists")
    settings = changed(state.campaign.settings, change)
    return Draft(Kind.CAMPAIGN_OPENED, {**settings, "commitments": commitments})


def draft_settings(state: State, change: SettingsChange) -> Draft:
    """The body holds all the settings as they now stand, not just the change."""
    return Draft(Kind.SETTINGS_CHANGED, dict(changed(state.campaign.settings, change)))


def changed(settings: Settings, change: SettingsChange) -> Settings:
    house_rules = {
        system: game.house_rules_model().model_dump(mode="json")
        | settings["house_rules"].get(system, {})
        for system, game in GAMES.items()
    }
    for name, given in change.house_rules.items():
        pointer = pointer_to("house_rules", name)
        game = game_named(name, pointer)
        try:
            chosen = game.house_rules_model.read(given)
        except Invalid as refusal:
            raise refusal.within(pointer) from None
        house_rules[game.system] |= chosen.model_dump(mode="json", exclude_unset=True)
    enter_faces = change.players_enter_faces
    return Settings(
        name=change.name or settings["name"],
        house_rules=house_rules,
        players_enter_faces=settings["players_enter_faces"] if enter_faces is None else enter_faces,
    )

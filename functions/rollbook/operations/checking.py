"""Whether a saved campaign is whole. A backup and a restore both ask this, and nothing else."""

from collections.abc import Collection
from dataclasses import dataclass, field

from rollbook.inputs.model import Json
from rollbook.ledger.kinds.campaign import CAMPAIGN_DELETED
from rollbook.ledger.kinds.keys import KEY_ISSUED
from rollbook.ledger.state import SEED_NAMES, Campaign
from rollbook.operations.documents import (
    all_but_the_head,
    data_at,
    entries_in,
    is_well_formed,
    is_whole_campaign,
)
from rollbook.operations.rescue import Rescue, plan_rescue
from rollbook.operations.seeds import commitments_in, seeds_from_recipes
from rollbook.proof.canonical import digest, sha256_hex
from rollbook.proof.chain import header_bytes
from rollbook.proof.keyring import Keyring
from rollbook.service import layout
from rollbook.service.state import is_deleted
from rollbook.store.base import UNREADABLE, Store
from rollbook.verify.files import public_keys
from rollbook.verify.report import FAULTS, Failure, reason_for
from rollbook.verify.signatures import check_follows, check_signed


@dataclass
class Condition:
    campaign: str
    deleted: bool = False
    fault: str | None = None
    """Why it cannot be restored whole."""
    rescue: Rescue | None = None
    """With a `fault`: the part before it, if there is any."""
    flawed: list[str] = field(default_factory=list)
    """The damaged documents that a restore can do without."""
    lost_signers: dict[str, int] = field(default_factory=dict)
    """By `kid`, the first entry of each signer that the master secret lacks."""
    doubted_signer: str | None = None
    """The one of those that is its `fault`, since no known key signed a later entry."""


class Checker:
    def __init__(self, store: Store, keyring: Keyring, trusted: Collection[str] = ()) -> None:
        """Entries whose signers are `trusted` pass, though their signatures cannot be checked."""
        self._store = store
        self._keyring = keyring
        self._keys = public_keys(dict(keyring.jwks))
        self._trusted = trusted

    def check(self, campaign: str) -> Condition:
        found = Condition(campaign, deleted=is_deleted(self._store, campaign))
        head = data_at(self._store, layout.head(campaign))
        if found.deleted:
            self._check_deletion(found, head or {})
            return found
        head_fault = _fault_of_head(campaign, head)
        log = _Log(Campaign.unopened(campaign))
        # A head is believed only once the log has come to it. Entries past it came later.
        ending = head["campaign"]["head"] if head and not head_fault else None
        self._read_log(found, log, ending)
        found.fault = found.fault or head_fault or self._fault_of_ending(log, head or {})
        if found.fault:
            whole = log.campaign.head == ending and log.sound == log.campaign.head["seq"]
            found.rescue = plan_rescue(self._store, campaign, log.sound, self._keyring, whole=whole)
        else:
            found.flawed = self._flawed(log, head or {})
        return found

    def _read_log(self, found: Condition, log: "_Log", ending: object) -> None:
        for seq, entry in enumerate(entries_in(self._store, found.campaign), start=1):
            try:
                vouched_for = self._check_entry(found, entry)
                check_follows(entry, log.campaign)
                log.add(entry, vouched_for=vouched_for)
            except FAULTS as fault:
                found.fault = _fault_of_entry(f"entry {seq}", entry, fault)
                break
            if log.campaign.head == ending:
                break
        if log.doubted_signer:
            _doubt(found, f"entry {log.sound + 1}", log.doubted_signer)

    def _check_entry(self, found: Condition, entry: Json) -> bool:
        """False if all holds but that its signer is unknown."""
        if not isinstance(entry.get("body"), dict):
            raise Failure("it has no body")
        kid = entry.get("kid")
        if not isinstance(kid, str) or kid in self._keys:
            check_signed(entry, self._keys)
            return True
        hashes = sha256_hex(header_bytes(entry)), digest(entry["body"])
        if hashes != (entry["hash"], entry["body_hash"]):
            raise Failure("its hashes are not those of its header and its body")
        found.lost_signers.setdefault(kid, entry["seq"])
        return kid in self._trusted

    def _check_deletion(self, found: Condition, head: Json) -> None:
        name = "the entry of its deletion"
        try:
            entry = head["deleted"]
            if not self._check_entry(found, entry):
                _doubt(found, name, entry["kid"])
            if (entry["kind"], entry["campaign"]) != (CAMPAIGN_DELETED.name, found.campaign):
                raise Failure("it is not this campaign's deletion")
        except FAULTS as fault:
            found.fault = _fault_of_entry(name, head, fault)

    def _fault_of_ending(self, log: "_Log", head: Json) -> str | None:
        ending, reached = head["campaign"]["head"], log.campaign.head
        if reached["seq"] < max(ending["seq"], 1):
            return f"entry {reached['seq'] + 1} is missing"
        if reached != ending:
            return "its log does not end in its head"
        if not all(map(self._keyring.can_make, (head["seeds"][it] for it in SEED_NAMES))):
            return "its seeds come from a master secret that the backup lacks"
        if not seeds_from_recipes(self._keyring, log.campaign, head["seeds"]):
            return "its head does not give the seeds that its log committed to"
        return None

    def _flawed(self, log: "_Log", head: Json) -> list[str]:
        campaign = log.campaign.id
        flawed, keys = [], {layout.key(campaign, each) for each in log.keys}
        for address, _, data in all_but_the_head(self._store, campaign):
            keys.discard(address)
            if layout.type_of(address) != "entry" and not is_well_formed(address, data):
                flawed.append(address.sort)
        listing = data_at(self._store, layout.listing(campaign))
        unlisted = ["its listing"] if listing is None or UNREADABLE in listing else []
        partial = [] if is_whole_campaign(head["campaign"]) else ["its head"]
        return [*unlisted, *partial, *sorted(each.sort for each in keys), *flawed]


@dataclass
class _Log:
    """As far as it has been read."""

    campaign: Campaign
    sound: int = 0
    """The last entry of a known signer, whose hash vouches for every entry before it."""
    doubted_signer: str | None = None
    """Of the entry after that."""
    keys: list[str] = field(default_factory=list)

    def add(self, entry: Json, *, vouched_for: bool) -> None:
        if entry["kind"] == KEY_ISSUED.name:
            self.keys.append(entry["body"]["id"])
        self.campaign = self.campaign._replace(
            head={"seq": entry["seq"], "hash": entry["hash"]},
            latest_at=entry["at"],
            commitments=commitments_in(entry) or self.campaign.commitments,
        )
        if vouched_for:
            self.sound, self.doubted_signer = entry["seq"], None
        else:
            self.doubted_signer = self.doubted_signer or entry["kid"]


def _fault_of_head(campaign: str, head: Json | None) -> str | None:
    if head is None:
        return "its head is missing"
    return None if is_well_formed(layout.head(campaign), head) else "its head is damaged"


def _fault_of_entry(name: str, document: Json, fault: Exception) -> str:
    if UNREADABLE in document or not document:
        return f"{name} cannot be read"
    return f"{name} has been altered: {reason_for(fault)}"


def _doubt(found: Condition, name: str, kid: str) -> None:
    found.fault = f"{name} is signed by a key that is not in the master secret"
    found.doubted_signer = kid

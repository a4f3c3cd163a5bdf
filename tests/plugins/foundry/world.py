"""A Foundry world on the stand-in, with the committed bundle, for the tests to play in."""

import json
import mimetypes
from pathlib import Path

from playwright.sync_api import expect

from tests.web.tools import WEB

MODULE = WEB / "bundle/foundry"
FOLDERS = {"stand-in": Path(__file__).parent / "stand-in", "module": MODULE}
FILES = {
    f"/{prefix}/{file.name}": (mimetypes.guess_type(file)[0], file.read_text(encoding="utf-8"))
    for prefix, folder in FOLDERS.items()
    for file in folder.iterdir()
}
NAMES = ["Gamemaster", "Ana", "Rhys"]


class User:
    def __init__(self, world, name):
        self.world = world
        self.name = name

    @property
    def frame(self):
        return self.world.page.frame(self.name)

    def sign_in(self):
        self.world.page.evaluate("(name) => world.signIn(name)", self.name)

    def run(self, script, given=None):
        """The body of an async function, which has `api` and `given`."""
        api = "const { api } = game.modules.get('rollbook');"
        return self.frame.evaluate(f"async (given) => {{ {api} {script} }}", given)

    def type(self, line):
        self.run("await ui.chat.processMessage(given)", line)

    def posts(self, line):
        """Types it, and gives the message that comes of it."""
        before = len(self.world.messages())
        self.type(line)
        return self.world.message_after(before)

    def rolls(self, formula, mode=None, **data):
        """As a sheet does: the dice first, and only then the mode."""
        script = """
            const roll = await new Roll(given.formula).evaluate();
            await roll.toMessage(given.data, { rollMode: given.mode ?? undefined });
        """
        self.run(script, {"formula": formula, "mode": mode, "data": data})
        return self.world.messages()[-1]

    def set(self, namespace, key, value):
        self.run("await game.settings.set(...given)", [namespace, key, value])

    def requests(self):
        """Those since this was last asked."""
        return self.run("return network.requests.splice(0)")

    def writes(self):
        return [it for it in self.requests() if it.startswith("POST") and it != "POST feed"]

    def view(self, message):
        return self.frame.locator(f"[data-message-id={message['id']}]")

    def sees(self, message, label, saying=""):
        badge = self.view(message).locator("> .rollbook-badge")
        expect(badge.locator("summary strong")).to_have_text(label)
        expect(badge).to_contain_text(saying)
        return badge

    def is_told(self, text):
        expect(self.frame.locator("#notices")).to_contain_text(text)
        self.run("document.querySelector('#notices').replaceChildren()")


class World:
    def __init__(self, page, address, *, name="hen-ogledd", generation=13):
        self.page = page
        manifest = json.loads((MODULE / "module.json").read_text())
        manifest["flags"] = {"rollbook": {"address": address}}
        page.evaluate(
            "(given) => { document.body.replaceChildren(); window.world = new World(given); }",
            {"id": name, "generation": generation, "manifest": manifest},
        )
        self.gm, self.ana, self.rhys = (User(self, name) for name in NAMES)

    def seat(self, user, pasted):
        user.sign_in()
        user.run("await api.join(given)", pasted)

    def messages(self):
        return list(map(json.loads, self.page.evaluate("[...world.messages.values()]")))

    def message_after(self, count):
        self.page.wait_for_function("(n) => world.messages.size > n", arg=count, polling=10)
        return self.messages()[count]

    def clear_chat(self):
        """Only from the page, which is slow to draw a long one."""
        for user in (self.gm, self.ana, self.rhys):
            user.run("document.querySelectorAll('ol').forEach((it) => it.replaceChildren())")

    def edit(self, message, **change):
        self.page.evaluate("(given) => world.update(...given)", [message["id"], change])

    def forge(self, data):
        self.page.evaluate("(data) => world.create(data)", data)
        return self.messages()[-1]

    def shared(self):
        """All that Foundry sends to every browser, as text."""
        return self.page.evaluate("JSON.stringify([world.settings, ...world.messages.values()])")

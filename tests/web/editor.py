"""The page, as a translator finds their way round it."""

from playwright.sync_api import Locator, Page, expect

FIELD_TEXT = """(field) => {
    const copy = field.cloneNode(true);
    for (const chip of copy.querySelectorAll(".chip")) chip.replaceWith("\\ufffc");
    return [...copy.children].map((line) => line.textContent).join("\\n");
}"""


class Editor:
    def __init__(self, page: Page, address: str, has_rows: bool = True) -> None:
        self.page = page
        self.field = page.get_by_role("textbox", name="Translation of segment")
        self.card = page.get_by_role("dialog", name="Suggestions")
        self.banners = page.locator(".banners")
        self.rows = page.locator(".rows > .row")
        page.goto(address)
        if has_rows:
            expect(self.field).to_be_focused()

    def row(self, number: int) -> Locator:
        return self.page.locator(f'.row[data-number="{number}"]')

    def target(self, number: int) -> Locator:
        return self.row(number).locator(".target > .text")

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key.replace("Mod", "ControlOrMeta"))

    def type(self, text: str) -> None:
        self.page.keyboard.type(text)

    def reach(self, name: str) -> None:
        """Presses Tab until this button has the keyboard."""
        button = self.page.get_by_role("button", name=name).first
        for _ in range(20):
            if button.evaluate("(button) => button === document.activeElement"):
                return
            self.press("Tab")
        raise AssertionError(f"Tab does not lead to {name}")

    def text(self) -> str:
        """What the open field shows, with U+FFFC for each chip."""
        return self.field.evaluate(FIELD_TEXT)

    def expect_open(self, number: int) -> None:
        expect(self.page.get_by_label(f"Translation of segment {number}")).to_be_focused()

    def expect_listed(self, *numbers: int) -> None:
        expect(self.rows.locator(".number")).to_have_text([str(number) for number in numbers])

    def wait_until_sent(self) -> None:
        expect(self.page.locator(".unsaved").first).to_be_visible()
        self.page.wait_for_function("() => localStorage.length === 0")

    def save(self) -> None:
        expect(self.page.locator(".save")).to_have_text("Save")
        self.press("Mod+s")
        expect(self.page.locator(".save")).to_have_text("Saved")

"""Draws a message that the bot sent, laid out roughly as Discord would."""

import re
import shutil
from html import escape

from markdown_it import MarkdownIt
from playwright.async_api import async_playwright

NAMES = dict(enumerate(["Ana", "Bo", "Chidi", "Dev", "Elif", "Femi", "Gus", "Hana"], 1))  # for the demo's members
MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(["emphasis", "link", "backticks", "escape", "newline"])
MENU = 3  # Discord's type of component
STYLE = """
body { margin: 0; padding: 18px; width: 500px; background: #313338; color: #dbdee1; font: 14px/1.4 Inter, sans-serif }
header { margin-bottom: 8px; color: #949ba4 }
article { padding: 12px 16px; border-left: 4px solid #1db954; border-radius: 4px; background: #2b2d31 }
h1 { margin: 0 0 8px; color: #f2f3f5; font-size: 16px }
a { color: #4fb3ff; text-decoration: none }
code { padding: 1px 4px; border-radius: 4px; background: #1e1f22; font: 12px Inter, sans-serif }
mark { padding: 0 3px; border-radius: 3px; background: #3c4270; color: #c9cdfb }
small { display: block; margin: 0 0 5px 15px }
small, footer { color: #a3a9b2; font-size: 12px }
footer:not(:empty) { margin-top: 10px }
nav { display: flex; gap: 6px; margin-top: 7px }
nav span { padding: 6px 11px; border-radius: 6px; background: #4e5058; color: white; font-size: 13px }
nav .style3 { background: #248046 }
nav .menu { flex: 1; background: #1e1f22; color: #949ba4 }
nav .menu::after { content: "▾"; float: right }
"""


async def draw(path, command, options, message):
    (embed,) = message["embeds"]
    typed = " ".join([f"/{command}", *(f"{name}: {value}" for name, value in options.items() if name != "count")])
    rows = ("".join(map(control, row["components"])) for row in message["components"])
    html = f"""<style>{STYLE}</style><header>{NAMES[1]} used <mark>{escape(typed)}</mark></header>
        <article><h1>{formatted(embed["title"])}</h1>{formatted(embed["description"])}
        <footer>{escape(embed.get("footer", {}).get("text", ""))}</footer></article>
        {"".join(f"<nav>{row}</nav>" for row in rows)}"""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(device_scale_factor=1.5)
        await page.set_content(f"<!doctype html>{html}")
        await page.locator("body").screenshot(path=path)
        await browser.close()


def formatted(text):
    html = re.sub(r"^-# (.*)", r"<small>\1</small>", MARKDOWN.renderInline(text), flags=re.MULTILINE)
    return re.sub(r"&lt;@(\d+)&gt;", lambda mention: f"<mark>@{NAMES[int(mention[1])]}</mark>", html)


def control(component):
    if component["type"] == MENU:
        return f'<span class="menu">{escape(component["placeholder"])}</span>'
    return f'<span class="style{component["style"]}">{escape(component["label"])}</span>'

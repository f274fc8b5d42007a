"""Ways for a browser test to wait that hold on a machine of any speed."""

PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
OUT_OF_VIEW = """new Promise((resolve) => {
  new IntersectionObserver((entries) => entries.at(-1).isIntersecting || resolve())
    .observe(document.documentElement);
})"""


def eventually(page, condition):
    """Wait for an asynchronous function to give something true, which `wait_for_function` cannot do."""
    page.evaluate(f"""async () => {{
      for (const deadline = Date.now() + 60000; !await ({condition})();) {{
        if (Date.now() > deadline) throw new Error("timed out");
        await new Promise((resolve) => setTimeout(resolve, 100));
      }}
    }}""")


def settle(tab):
    """Wait until Python has heard of the last action and of any sizes that it changed, and has drawn them."""
    tab.state()
    tab.page.evaluate(PAINTED)
    tab.state()

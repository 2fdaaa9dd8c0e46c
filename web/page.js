// What every page loads: the index's search, the line that embeds it, and the player where there is one.

{
  const embedding = document.querySelector("input#embedding");
  if (embedding instanceof HTMLInputElement) {
    const address = embedding.dataset.address ?? "";
    embedding.value = embedding.value.replace(address, () => new URL(address, location.href).href);
  }
  document.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLInputElement && target.readOnly) target.select();
  });

  // A browser lets a page that was opened as a file fetch nothing.
  const isServed = location.protocol !== "file:";
  const search = document.querySelector("input#search");
  if (search instanceof HTMLInputElement && isServed) {
    /** @type {Promise<Record<string, string>> | undefined} */
    let texts;
    const filter = async () => {
      texts ??= fetch(search.dataset.words ?? "").then((response) => response.json());
      const byPage = await texts;
      const words = search.value.toLowerCase().split(/\s+/);
      for (const link of document.querySelectorAll(".gallery a")) {
        const text = byPage[link.getAttribute("href") ?? ""] ?? "";
        link.parentElement?.toggleAttribute("hidden", !words.every((word) => text.includes(word)));
      }
      const count = document.querySelectorAll(".gallery li:not([hidden])").length;
      document.getElementById("found")?.replaceChildren(search.value ? `${count} found` : "");
    };
    search.addEventListener("input", filter);
    addEventListener("pageshow", () => search.value && filter());
    document.getElementById("searching")?.removeAttribute("hidden");
  }

  const notice = document.getElementById("notice");
  if (notice && isServed) import("./stage.js");
  else notice?.replaceChildren("The program runs here once these pages are on a web server.");
}

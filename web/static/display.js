// The theme and the presenting mode, and <display-switches>, which shows a button for each.
// It is not deferred, so that the page is never painted in the wrong theme.
{
  const root = document.documentElement;
  const darkSystem = matchMedia("(prefers-color-scheme: dark)");

  /** The choices of this visit, which hold even where the browser keeps none. @type {Map<string, boolean>} */
  const chosen = new Map();

  /** @param {"dark" | "presenting"} setting */
  const isOn = (setting) => chosen.get(setting) ?? (setting === "dark" && darkSystem.matches);

  const apply = () => {
    root.dataset.theme = isOn("dark") ? "dark" : "light";
    root.toggleAttribute("data-presenting", isOn("presenting"));
    for (const { setting, button } of switches) button.ariaPressed = String(isOn(setting));
  };

  /** A sandboxed frame has no storage. @param {(storage: Storage) => void} use */
  const withStorage = (use) => {
    try {
      use(localStorage);
    } catch {
      // The choice then lasts until the page is closed.
    }
  };

  /** @param {"dark" | "presenting"} setting @param {string} name @param {string} hint */
  const makeSwitch = (setting, name, hint) => {
    const key = `replab.${setting}`;
    withStorage((storage) => storage[key] && chosen.set(setting, storage[key] === "true"));
    const button = document.createElement("button");
    Object.assign(button, { className: setting, title: hint });
    button.append(Object.assign(document.createElement("span"), { textContent: name }));
    button.addEventListener("click", () => {
      chosen.set(setting, !isOn(setting));
      withStorage((storage) => storage.setItem(key, String(isOn(setting))));
      apply();
    });
    return { setting, button };
  };

  const switches = [
    makeSwitch("presenting", "Present", "Large text, for a projector"),
    makeSwitch("dark", "Dark", "Dark theme"),
  ];
  customElements.define(
    "display-switches",
    class extends HTMLElement {
      connectedCallback() {
        this.append(...switches.map(({ button }) => button));
      }
    },
  );
  darkSystem.addEventListener("change", apply);
  apply();
}

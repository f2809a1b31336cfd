// The address holds all that a reader has chosen, as in #/replace/ID?oldest=24, so it survives a reload, Back and sharing.
function address(page, id = "", choices = {}) {
  const query = String(new URLSearchParams(choices));
  return `#/${page}${id && `/${encodeURIComponent(id)}`}${query && `?${query}`}`;
}

function here() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/s), [, page, id = ""] = path.match(/^\/?([^/]*)\/?(.*)/s);
  // Read as a query's value, which unlike decodeURIComponent takes a mangled address without throwing.
  return { page: page || "shortlist", id: new URLSearchParams(`id=${id.replace(/[+&]/g, encodeURIComponent)}`).get("id"), choices: new URLSearchParams(query) };
}

const chosen = (name) => here().choices.get(name);

// With no values, the choice is forgotten.
function choose(name, ...values) {
  const { page, id, choices } = here();
  choices.delete(name);
  for (const value of values) choices.append(name, value);
  history.replaceState(history.state, "", address(page, id, choices));
}

// Ties a control to the address. `redraw` follows each change.
function remembered(control, usual, redraw) {
  const value = chosen(control.name) ?? usual, isBox = control.type === "checkbox";
  // A shared address may name a league that this report lacks. That must list nobody, and not everybody.
  if (control.options && value && ![...control.options].some((option) => option.value === value)) control.append(h("option", { value }, value));
  Object.assign(control, isBox ? { checked: Boolean(value) } : { value });
  control.addEventListener("input", () => {
    const now = valueOf(control);
    choose(control.name, ...(now === usual ? [] : [now]));
    redraw();
  });
  return control;
}

const valueOf = (control) => (control.type === "checkbox" ? (control.checked ? "yes" : "") : control.value);

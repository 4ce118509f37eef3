// What the parts of the page share. They hear of a change through the event "change".

class State extends EventTarget {
  model = null;
  glossaryId = "";
  terms = [];

  // The parameters that choose the model and the glossary.
  get choice() {
    const { from, to, name } = this.model;
    return { from, to, model: name, glossary_id: this.terms.length ? this.glossaryId : "" };
  }

  update(changes) {
    Object.assign(this, changes);
    this.dispatchEvent(new Event("change"));
  }
}

export const state = new State();

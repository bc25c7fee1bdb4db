/** Shows a line of text in the corner. */
export function say(text: string): void {
  document.getElementById("status")?.replaceChildren(text);
}

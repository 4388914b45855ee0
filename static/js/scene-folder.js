// A browser sends a folder's files without their paths, and would send its videos too.
const input = document.querySelector("[webkitdirectory]");

input.addEventListener("change", () => {
  const suffixes = input.dataset.suffixes.split(",");
  const wanted = [...input.files].filter(({ name }) => suffixes.some((end) => name.toLowerCase().endsWith(end)));
  const kept = new DataTransfer();
  for (const file of wanted) kept.items.add(file);
  input.form.elements.paths.value = JSON.stringify(wanted.map((file) => file.webkitRelativePath || file.name));
  input.files = kept.files;
});

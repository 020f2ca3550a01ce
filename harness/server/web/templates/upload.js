// Says at once that the chosen files are too large, which the server can say only after they have been sent.
const chooser = document.getElementById("files");

chooser?.addEventListener("change", () => {
  const mostMb = Number(chooser.dataset.mostMb);
  const bytes = [...chooser.files].reduce((sum, file) => sum + file.size, 0);
  chooser.setCustomValidity(bytes > mostMb * 2 ** 20 ? `An upload may be up to ${mostMb} MB. Send only your own files.` : "");
  chooser.reportValidity();
});

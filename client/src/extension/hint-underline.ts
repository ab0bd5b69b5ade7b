import * as vscode from 'vscode';

/** VS Code marks only the first two letters of a hint, which is easily missed. This dots the rest of it, as quietly. */
export function underlineHints(): vscode.Disposable[] {
  const dotted = vscode.window.createTextEditorDecorationType({
    borderStyle: 'dotted',
    borderWidth: '0 0 1px 0',
    borderColor: new vscode.ThemeColor('editorHint.foreground'),
  });
  const isOurHint = ({ source, severity, range }: vscode.Diagnostic): boolean =>
    source === 'rolecast' && severity === vscode.DiagnosticSeverity.Hint && range.isSingleLine;
  const show = (): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(
        dotted,
        vscode.languages
          .getDiagnostics(editor.document.uri)
          .filter(isOurHint)
          .map(({ range }) => range),
      );
    }
  };
  return [dotted, vscode.languages.onDidChangeDiagnostics(show), vscode.window.onDidChangeVisibleTextEditors(show)];
}

"""Small jobs about invoices."""

INVOICES = {
    "de": [
        ("Print the invoice now.", "Drucken Sie die Rechnung jetzt."),
        ("The invoice is overdue.", "Die Rechnung ist überfällig."),
        ("Enter the invoice number.", "Geben Sie die Rechnungsnummer ein."),
        ("All invoices were paid.", "Alle Rechnungen wurden bezahlt."),
        ("Send the invoice to the customer.", "Senden Sie die Rechnung an den Kunden."),
        ("This invoice has no date.", "Diese Rechnung hat kein Datum."),
    ],
    "ru": [
        ("Print the invoice now.", "Распечатайте накладную сейчас."),
        ("The invoice is overdue.", "Накладная просрочена."),
        ("Enter the invoice number.", "Введите номер накладной."),
        ("All invoices were paid.", "Все накладные оплачены."),
        ("Send the invoice to the customer.", "Отправьте накладную клиенту."),
    ],
    "zh": [
        ("Print the invoice now.", "立即打印发票。"),
        ("The invoice is overdue.", "发票已逾期。"),
        ("Enter the invoice number.", "输入发票号码。"),
        ("All invoices were paid.", "所有发票均已支付。"),
        ("Send the invoice to the customer.", "将发票发送给客户。"),
    ],
}
OTHER_TERM = ("Cancel the invoice today.", "Stornieren Sie die Faktura heute.")

#include "tools/papers/languages.h"

namespace deskgate::tools::papers {

Language spanish() {
  using enum Term;
  Language language{
      .code = "spa",
      .day_first = true,
      .common =
          "el|los|las|del|por|para|con|su|factura|fecha|importe|iva|concepto|gracias|hasta|seguro|poliza",
      .months = {"enero|ene", "febrero", "marzo", "abril|abr", "mayo", "junio", "julio", "agosto|ago",
                 "septiembre|setiembre", "octubre", "noviembre", "diciembre|dic"},
      .counts = "un|dos|tres|cuatro|cinco|seis"};
  language.terms = {
      {passport, "pasaporte"},
      {id_card, "documento nacional de identidad|tarjeta de identidad|cedula de identidad"},
      {licence, "(?:permiso|carnet|licencia) de conduc(?:ir|cion)"},
      {identity_signs,
       "apellidos?|nacionalidad|nacimiento|sexo|validez|valido hasta|caducidad|expedicion|dni"},
      {insurance, "seguros?|poliza"},
      {insurance_signs, "asegurad(?:o|a|ora)|tomador|prima|franquicia|coberturas?|vencimiento"},
      {lease, "contrato de (?:arrendamiento|alquiler)"},
      {lease_signs, "arrendadora?|arrendatari[oa]|inquilino|renta|fianza|vivienda"},
      {warranty, "garantia"},
      {warranty_signs, "numero de serie|compra|defectos?|reparacion|modelo|producto"},
      {invoice, "factura"},
      {receipt, "recibo|factura simplificada|ticket de compra"},
      {credit_note, "nota de (?:credito|abono)"},
      {purchase_signs, "iva|base imponible|efectivo|cambio|gracias|importe|tarjeta"},
      {no_purchase, "presupuesto|albaran|nomina"},
      {tax_form,
       "modelo (?:100|130|190|303|390)|declaracion de la renta|certificado de retenciones|"
       "impuesto sobre la renta"},
      {tax_signs, "agencia tributaria|irpf|ejercicio|declarante|retenciones|rendimientos|nif"},
      {grand_total, "total (?:de la )?factura|importe total|total (?:con iva|iva incluido)"},
      {amount_due, "(?:total|importe) a pagar"},
      {amount, "importe"},
      {subtotal, "base imponible"},
      {no_total, "base|sin|neto|articulos"},
      {tax, "iva|impuestos?"},
      {discount, "descuento"},
      {included, "incluidos?|con"},
      {rounding, "redondeo"},
      {arrears, "saldo anterior"},
      {tip, "propina"},
      {tendered, "efectivo|entregado|tarjeta"},
      {change, "cambio|devolucion"},
      {issue_date, "fecha (?:de (?:la )?)?(?:factura|emision|expedicion|compra)|emitida el"},
      {date, "fecha"},
      {other_date, "vencimiento|entrega|pedido|cargo"},
      {expiry,
       "fecha de (?:caducidad|vencimiento|expiracion|fin|finalizacion)|valid[oa] hasta(?: el)?|"
       "validez|vencimiento|(?:vence(?:ra)?|caduca|finaliza(?:ra|ndo)?|termina(?:ra)?) el"},
      {until, "hasta|al"},
      {period, "vigencia|periodo de cobertura|duracion"},
      {start_date, "fecha de compra"},
      {years, "anos?"},
      {months, "meses"},
      {tax_year, "ejercicio"},
      {seller, "vendedor|vendido por|proveedor|emisor"},
      {buyer, "cliente|facturar a"},
      {payer, "pagador|retenedor"},
      {authority, "agencia tributaria"},
      {company, R"(s\.l|sl|slu)"},
      {reference, "factura(?: n| no| num| numero)?|numero de factura"},
      {booking_column, R"(fecha(?: de)?(?: operacion| contable)?|f\. operacion)"},
      {amount_column, "importe|monto"},
      {debit_column, "cargos?|debe|debito"},
      {credit_column, "abonos?|haber|credito"},
      {currency_column, "divisa|moneda"},
      {payee_column, "beneficiario|comercio"},
      {description_column, "concepto|descripcion|movimiento"},
      {unbooked, "pendiente"},
      {balance_row, "saldo (?:inicial|final|anterior)"},
      {statement, "extracto|estado de cuenta"},
      {statement_signs, "saldo(?: inicial| anterior| final)?|movimientos|transferencia|cargos|abonos"},
      {opening_balance, "saldo (?:inicial|anterior)"},
      {closing_balance, "saldo (?:final|actual)|nuevo saldo"},
  };
  return language;
}

}  // namespace deskgate::tools::papers
